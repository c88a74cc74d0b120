package recipe

import (
	"crypto/sha256"
	"crypto/subtle"

	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// A digest is equal for equal values, however they are written. The zero digest
// stands for an absent value.
//
// The digest of a mapping is the exclusive or of those of its members. So the
// digest of a variant follows from that of the base by exchanging the members that
// its block names, and a bundle with a large base and many blocks takes linear time.
type digest [sha256.Size]byte

// Each kind of value hashes another prefix, so that no two kinds share a digest.
const (
	scalarPrefix  = "scalar "
	listPrefix    = "list "
	mappingPrefix = "mapping "
	memberPrefix  = "member "
)

var emptyMapping = tree{digest: sha256.Sum256([]byte(mappingPrefix)), members: map[string]tree{}}

// toggle adds a member to the digest of a mapping, or removes one that it has.
func (d *digest) toggle(key string, value digest) {
	if value == (digest{}) {
		return
	}
	member := sha256.Sum256([]byte(memberPrefix + string(value[:]) + key))
	subtle.XORBytes(d[:], d[:], member[:])
}

// A tree is the digest of a value, with those of its members. The zero tree is absent.
type tree struct {
	digest  digest
	members map[string]tree // nil unless the value is a mapping
}

func treeOf(v yamldoc.Value) tree {
	switch {
	case v.IsMapping():
		t := tree{digest: emptyMapping.digest, members: map[string]tree{}}
		for _, p := range v.Pairs() {
			member := treeOf(p.Value)
			t.members[p.Key] = member
			t.digest.toggle(p.Key, member.digest)
		}
		return t
	case v.IsList():
		text := []byte(listPrefix)
		for _, item := range v.List() {
			itemDigest := treeOf(item).digest
			text = append(text, itemDigest[:]...)
		}
		return tree{digest: sha256.Sum256(text)}
	case v.IsSet():
		return tree{digest: sha256.Sum256(v.Scalar().Append([]byte(scalarPrefix)))}
	case v.IsNull():
		return tree{digest: sha256.Sum256([]byte(scalarPrefix))}
	}
	return tree{}
}

// columns are the digests of one value in each variant of a block.
type columns struct {
	first []digest // in the variants that the lists inside the value reach
	rest  digest   // in every later one
}

// merge returns the digests of over merged over under, by the rules that a [Node] follows.
func merge(under tree, over yamldoc.Value, zipped bool) columns {
	switch {
	case zipped && over.IsList():
		return mergeZipList(under, over.List())
	case over.IsMapping():
		return mergeMapping(under, over.Pairs(), zipped)
	case over.IsNull():
		return columns{}
	}
	return columns{rest: treeOf(over).digest}
}

func mergeZipList(under tree, elements []yamldoc.Value) columns {
	if len(elements) == 1 {
		return merge(under, elements[0], false)
	}
	merged := columns{rest: under.digest}
	for _, element := range elements {
		merged.first = append(merged.first, merge(under, element, false).rest)
	}
	return merged
}

func mergeMapping(under tree, over []yamldoc.Pair, zipped bool) columns {
	if under.members == nil {
		under = emptyMapping
	}
	merged := columns{rest: under.digest}
	for _, p := range over {
		old := under.members[p.Key]
		member := merge(old, p.Value, zipped)
		merged.rest.toggle(p.Key, old.digest)
		merged.rest.toggle(p.Key, member.rest)

		// Until the loop ends, each of merged.first holds only how it differs from merged.rest.
		for i, value := range member.first {
			if i == len(merged.first) {
				merged.first = append(merged.first, digest{})
			}
			merged.first[i].toggle(p.Key, member.rest)
			merged.first[i].toggle(p.Key, value)
		}
	}
	for i := range merged.first {
		subtle.XORBytes(merged.first[i][:], merged.first[i][:], merged.rest[:])
	}
	return merged
}

// digests are all that is needed to compare a file with another revision of it.
type digests struct {
	whole    digest              // of a file that is no bundle
	schema   digest              // of a bundle's top-level field
	variants map[string][]digest // of a bundle, by block
}

func (f *File) takeDigests() *digests {
	if !f.IsBundle() {
		return &digests{whole: treeOf(f.root).digest}
	}
	d := &digests{variants: map[string][]digest{}}
	if f.schema.IsSet() {
		d.schema = treeOf(f.schema).digest
	}
	base := treeOf(f.base)
	for name, b := range f.blocks {
		merged := columns{rest: base.digest}
		if b.over.IsSet() {
			merged = merge(base, b.over, b.zipped)
		}
		variants := merged.first
		for len(variants) < b.variants {
			variants = append(variants, merged.rest)
		}
		d.variants[name] = variants
	}
	return d
}
