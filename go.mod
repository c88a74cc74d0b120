module github.com/sweepplan/sweepplan

go 1.23

require (
	github.com/goccy/go-yaml v1.19.2
	github.com/sebdah/goldie/v2 v2.8.0
	pgregory.net/rapid v1.3.0
)

require (
	github.com/pmezard/go-difflib v1.0.0 // indirect
	github.com/sergi/go-diff v1.0.0 // indirect
)
