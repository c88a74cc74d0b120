package testutil

// Sized returns the project in examples/sized, all of whose configs are sized and in [NVIDIA].
func Sized(t T) Files { return Example(t, "sized") }

// SizedBundle is the recipe of [Sized] that an item names with a pattern.
const SizedBundle = "benchmarks/single_node/srt-slurm-recipes/wren/b200/serve.yaml"
