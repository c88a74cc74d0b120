module github.com/sweepplan/sweepplan

go 1.23

require github.com/goccy/go-yaml v1.19.2
