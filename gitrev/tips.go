package gitrev

// DefaultTips returns the commits at the tips of the default branches.
func (r *Repo) DefaultTips() ([]string, error) {
	branches, err := r.git.Branches()
	return tipsOf(branches.Defaults()), err
}
