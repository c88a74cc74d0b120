package matrix

import "math"

// GPUs returns how many GPUs a job of this row occupies, up to 2^31-1. Unless the
// row is sized, that is more than the sum of [Worker.GPUs] if a replica's experts
// spread further than its tp does.
func (r Row) GPUs() int {
	if !r.Kind.IsMultiNode() {
		return saturate(r.gpus())
	}
	return saturate(r.Prefill.occupiedGPUs() + r.Decode.occupiedGPUs())
}

// GPUs returns the GPUs of all the worker's replicas, up to 2^31-1. A replica has
// gpus-per-worker if that is stated, and otherwise tp × pp × pcp-size × dwdp-size.
func (w Worker) GPUs() int {
	return saturate(float64(w.NumWorker) * w.replicaGPUs())
}

// The counts below are floats, because a product of counts can overflow an int.

func (w Worker) occupiedGPUs() float64 {
	replicas := float64(w.NumWorker)
	ep := float64(w.EP)
	width := float64(w.TP) * float64(max(1, w.PCPSize))
	// An ep that spans exactly all the replicas is shared between them.
	if w.GPUsPerWorker == 0 && ep > width && ep != replicas*width {
		return replicas * ep * float64(max(1, w.PP))
	}
	return replicas * w.replicaGPUs()
}

func (w Worker) replicaGPUs() float64 {
	if w.GPUsPerWorker > 0 {
		return float64(w.GPUsPerWorker)
	}
	return w.gpus() * float64(max(1, w.DWDPSize))
}

func (p Parallelism) gpus() float64 {
	if p.GPUsPerWorker > 0 {
		return float64(p.GPUsPerWorker)
	}
	return float64(p.TP) * float64(max(1, p.PP)) * float64(max(1, p.PCPSize))
}

// saturate converts a count to an int of at most 2^31-1.
func saturate(n float64) int { return int(min(n, math.MaxInt32)) }
