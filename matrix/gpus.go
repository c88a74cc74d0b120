package matrix

import "math"

// GPUs returns how many GPUs a job of this row occupies, up to 2^31-1. That is
// more than the sum of [Worker.GPUs] if a replica's experts spread further than
// its tp does.
func (r Row) GPUs() int {
	if !r.Kind.IsMultiNode() {
		return saturate(r.gpus())
	}
	var sum float64
	for _, w := range r.Workers() {
		replicas, ep := float64(w.NumWorker), float64(w.EP)
		// An ep that spans all the replicas is shared between them.
		if span := float64(w.TP) * float64(max(1, w.PCPSize)); ep > span && ep != replicas*span {
			sum += replicas * ep * float64(max(1, w.PP))
		} else {
			sum += replicas * w.replicaGPUs()
		}
	}
	return saturate(sum)
}

// GPUs returns num-worker × tp × pp × pcp-size × dwdp-size, up to 2^31-1.
func (w Worker) GPUs() int { return saturate(float64(w.NumWorker) * w.replicaGPUs()) }

func (w Worker) replicaGPUs() float64 { return w.gpus() * float64(max(1, w.DWDPSize)) }

// gpus is a float because a product of counts can overflow an int.
func (p Parallelism) gpus() float64 {
	return float64(p.TP) * float64(max(1, p.PP)) * float64(max(1, p.PCPSize))
}

func saturate(n float64) int { return int(min(n, math.MaxInt32)) }
