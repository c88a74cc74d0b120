module github.com/sweepplan/sweepplan/internal/yamldoc/compare

go 1.26.0

require (
	github.com/sweepplan/sweepplan v0.0.0
	go.yaml.in/yaml/v3 v3.0.4
)

require (
	github.com/go-json-experiment/json v1.27.2 // indirect
	github.com/goccy/go-yaml v1.19.2 // indirect
)

replace github.com/sweepplan/sweepplan => ../../..
