package core

// A clockSampler decides which switches read the clock. A reading costs a fifth of
// the fastest switch, so while runs last under a microsecond they are timed in groups.
type clockSampler struct {
	skipLimit uint8 // readings to leave out in this group
	skipCount uint8 // since the last reading
}

// maxGroupSize is prime, so that each goroutine of a short cycle is timed in turn.
const maxGroupSize = 31

// shouldSkip reports whether the run that has just ended is to go untimed.
func (c *clockSampler) shouldSkip() bool {
	if c.skipCount >= c.skipLimit {
		return false
	}
	c.skipCount++
	return true
}

// record takes the time since the last reading, and returns the mean of the runs
// in it. Groups double while that stays under a microsecond.
func (c *clockSampler) record(elapsed int64) (meanRunTime int64) {
	meanRunTime = elapsed
	if c.skipCount != 0 {
		meanRunTime /= int64(c.skipCount) + 1
	}
	c.skipCount, c.skipLimit = 0, min(2*c.skipLimit+1, maxGroupSize-1)
	if meanRunTime >= microsecond {
		c.skipLimit = 0
	}
	return meanRunTime
}
