package changelog_test

import (
	"fmt"
	"log"

	"github.com/sweepplan/sweepplan/changelog"
)

func ExampleCompare() {
	base := "- {config-keys: [wren-*], description: [Add Wren], pr-link: XXX}\n"
	head := "- {config-keys: [heron-*], description: [Tune Heron], pr-link: XXX}\n" + base
	versions := changelog.Versions{Name: "perf-changelog.yaml", Base: []byte(base), Head: []byte(head)}
	delta, err := changelog.Compare(versions)
	if err != nil {
		log.Fatal(err)
	}
	for _, entry := range delta.Added {
		fmt.Println(entry.Pos, entry.ConfigKeys)
	}
	// Output: perf-changelog.yaml:1:1 [heron-*]
}

func ExampleAmend() {
	head := `- config-keys: [heron-*] # both clusters
  description: [Add a concurrency]
  pr-link: XXX
`
	versions := changelog.Versions{Name: "perf-changelog.yaml", Head: []byte(head)}
	amended, err := changelog.Amend(versions, changelog.Entry{ConfigKeys: []string{"wren-*"}, AppendOnly: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", amended)
	// Output:
	// - config-keys: [heron-*, wren-*] # both clusters
	//   description: [Add a concurrency]
	//   pr-link: XXX
	//   append-only: true
}

func ExampleEntry_Flags() {
	entry := changelog.Entry{ConfigKeys: []string{"wren-*"}, EvalsOnly: true, AllEvals: true}
	fmt.Println(entry.Flags())
	// Output: [evals-only all-evals]
}
