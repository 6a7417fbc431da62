package core

// A rateLimit is a token bucket in the form of a virtual time (GCRA): each event
// costs time, and the limit is exhausted while that is ahead of the clock.
type rateLimit struct{ opensAt int64 }

// charge records an event. Up to burst of unused time pays towards its cost.
func (r *rateLimit) charge(now, cost, burst int64) { r.opensAt = max(r.opensAt, now-burst) + cost }

func (r *rateLimit) isExhausted(now int64) bool { return r.opensAt > now }
