package rule

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/jobsplit"
)

// A Cost is the GPU time of some jobs. The zero Cost is that of no jobs.
type Cost struct {
	// GPUSeconds is the sum, over the jobs, of the GPUs that a job occupies times
	// how long it takes. It stops at the largest int64.
	GPUSeconds int64

	// Each job counts in one of these three.
	ByMinutes  int // jobs that a [Minutes] rule prices
	ByDuration int // agentic benchmarks priced by their duration, which leaves out start-up
	Unpriced   int // all other jobs, which count as taking no time
}

// CostOf prices jobs. A job takes the minutes of the first matching rule that
// has any for its kind. Without one, an agentic benchmark takes its duration,
// and any other job is unpriced.
func CostOf(jobs jobsplit.Jobs, minutes []Minutes) Cost {
	var total Cost
	for i := range jobs {
		total = total.Plus(costOfJob(&jobs[i], minutes))
	}
	return total
}

func costOfJob(job *jobsplit.Job, minutes []Minutes) Cost {
	isEval := job.Bucket.IsEval()
	for _, rule := range minutes {
		stated := rule.Benchmark
		if isEval {
			stated = rule.Eval
		}
		if stated > 0 && rule.Matches(job.Row) {
			return Cost{GPUSeconds: times(times(int64(stated), 60), int64(job.Row.GPUs())), ByMinutes: 1}
		}
	}
	seconds := int64(job.Row.Duration() / time.Second)
	if isEval || seconds <= 0 {
		return Cost{Unpriced: 1}
	}
	return Cost{GPUSeconds: times(seconds, int64(job.Row.GPUs())), ByDuration: 1}
}

// times multiplies numbers that are not negative, and stops at the largest int64.
func times(a, b int64) int64 {
	if b > 0 && a > math.MaxInt64/b {
		return math.MaxInt64
	}
	return a * b
}

// Plus returns the cost of the jobs of both.
func (c Cost) Plus(other Cost) Cost {
	return Cost{
		GPUSeconds: c.GPUSeconds + min(other.GPUSeconds, math.MaxInt64-c.GPUSeconds),
		ByMinutes:  c.ByMinutes + other.ByMinutes,
		ByDuration: c.ByDuration + other.ByDuration,
		Unpriced:   c.Unpriced + other.Unpriced,
	}
}

const secondsPerHour = 3600

// GPUHours returns the cost in GPU-hours.
func (c Cost) GPUHours() float64 { return float64(c.GPUSeconds) / secondsPerHour }

// Priced reports whether any of the jobs has a price.
func (c Cost) Priced() bool { return c.ByMinutes+c.ByDuration > 0 }

// AtLeast reports whether the jobs will take more than the figure says, because
// it rests on a duration or leaves out unpriced jobs.
func (c Cost) AtLeast() bool { return c.ByDuration+c.Unpriced > 0 }

// Exceeds reports whether the cost is above a number of GPU-hours. It does not round.
func (c Cost) Exceeds(gpuHours int) bool {
	return c.GPUSeconds > times(int64(gpuHours), secondsPerHour)
}

// Figure returns the GPU-hours to two decimals at most, such as "1,120" or "0.17".
func (c Cost) Figure() string {
	const secondsPerHundredth = secondsPerHour / 100
	hundredths := int(math.Round(float64(c.GPUSeconds) / secondsPerHundredth))
	decimals := strings.TrimRight(fmt.Sprintf(".%02d", hundredths%100), ".0")
	return english.Number(hundredths/100) + decimals
}

// String returns text for people, such as "80 GPU-hours" or "at least 1.5 GPU-hours".
func (c Cost) String() string {
	figure := c.Figure()
	text := figure + " GPU-hours"
	if figure == "1" {
		text = "1 GPU-hour"
	}
	if c.AtLeast() {
		return "at least " + text
	}
	return text
}
