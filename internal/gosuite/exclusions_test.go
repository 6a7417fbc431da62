package gosuite

import (
	"regexp"
	"testing"
)

func TestSkipPatternHidesOnlyWhatIsExcluded(t *testing.T) {
	for _, e := range exclusions {
		skip := regexp.MustCompile(skipPattern(e.pkg))
		if !skip.MatchString(e.test) || skip.MatchString(e.test+"AndMore") {
			t.Errorf("%s %s: the pattern is %s", e.pkg, e.test, skip)
		}
		if pattern := skipPattern(e.pkg + "/other"); pattern != "" {
			t.Errorf("another package skips %s", pattern)
		}
	}
}
