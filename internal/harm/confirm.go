package harm

import (
	"cmp"
	"context"
	"slices"
)

// A loss repeats if the first pair of runs shows it, and so do requiredRepeats of repeatCount further pairs.
const (
	repeatCount     = 5
	requiredRepeats = 4
)

// A Backend runs a program on the baseline and on the candidate.
type Backend interface {
	// RunPair uses the same random numbers for both. Each round has its own.
	RunPair(ctx context.Context, c Case, round int) (Pair, error)
}

// FindLosses returns the losses that repeat, each from the pair with its median ratio.
func FindLosses(ctx context.Context, backend Backend, c Case) ([]Loss, error) {
	return findMatchingLosses(ctx, backend, c, func(Loss) bool { return true })
}

// HasLoss reports whether a loss with the metric and subject of target repeats.
func HasLoss(ctx context.Context, backend Backend, c Case, target Loss) (bool, error) {
	losses, err := findMatchingLosses(ctx, backend, c, target.matches)
	return len(losses) > 0, err
}

func findMatchingLosses(ctx context.Context, backend Backend, c Case, match func(Loss) bool) (losses []Loss, err error) {
	var suspects [][]Loss // the occurrences of each
	for round := 0; round == 0 || round <= repeatCount && len(suspects) > 0; round++ {
		pair, err := backend.RunPair(ctx, c, round)
		if err != nil {
			return nil, err
		}
		for _, loss := range pair.Judge() {
			if i := slices.IndexFunc(suspects, func(seen []Loss) bool { return seen[0].matches(loss) }); i >= 0 {
				suspects[i] = append(suspects[i], loss)
			} else if round == 0 && match(loss) {
				suspects = append(suspects, []Loss{loss})
			}
		}
		suspects = slices.DeleteFunc(suspects, func(seen []Loss) bool { return round+1-len(seen) > repeatCount-requiredRepeats })
	}
	for _, seen := range suspects {
		slices.SortFunc(seen, func(a, b Loss) int { return cmp.Compare(a.Ratio(), b.Ratio()) })
		losses = append(losses, seen[len(seen)/2])
	}
	return losses, nil
}
