// Package matrix reads master configs and runners, and expands them to rows.
//
// A master file maps config keys to configs. A config names an image, a model
// and a runner, and lists the settings to measure under each scenario:
//
//	heron-fp8-mi355x-sglang:
//	  image: registry.example/sglang:v1.4
//	  model: example/Heron-70B
//	  model-prefix: heron
//	  precision: fp8
//	  framework: sglang
//	  runner: mi355x
//	  multinode: false
//	  scenarios:
//	    fixed-seq-len:
//	    - isl: 8192
//	      osl: 1024
//	      search-space:
//	      - { tp: 4, conc-start: 4, conc-end: 48 }
//
// The runners file maps each runner label to its nodes. docs/files.md in this
// module describes every field of both.
//
// [Parse], or [Schema.Load] for configs that name recipes, gives a [Catalog].
// [Catalog.Expand] then gives a [Row] for each job that could run. A setup is a
// row less its concurrency, and is identified by [Row.Fingerprint]. A point is a
// setup at one concurrency. A recipe is a YAML file of the project's launcher.
package matrix
