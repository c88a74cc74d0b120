package matrix

import "github.com/sweepplan/sweepplan/internal/config"

// rowOf returns what all the rows of an item have in common. The result shares
// memory with the item, until [Row.WithConc] copies it.
func rowOf(cfg *config.Config, item *config.Item) Row {
	return Row{
		Kind:             kindOf(Scenario(item.Scenario), cfg.MultiNode),
		Config:           cfg.Key,
		Pos:              item.Pos,
		Image:            cfg.Image,
		Model:            cfg.Model,
		ModelPrefix:      cfg.ModelPrefix,
		Precision:        cfg.Precision,
		Framework:        cfg.Framework,
		Runner:           cfg.Runner,
		Disagg:           cfg.Disagg,
		SpecDecoding:     item.SpecDecoding,
		Router:           Component(item.Router),
		KVP2PTransfer:    item.KVP2PTransfer,
		SeqLen:           SeqLen(item.SeqLen),
		Parallelism:      Parallelism(item.Parallelism),
		Prefill:          workerOf(&item.Prefill),
		Decode:           workerOf(&item.Decode),
		KVOffloadBackend: Component(item.KVOffloadBackend),
		SRTRecipe:        item.SRTRecipe,
		EvalSRTRecipe:    item.EvalSRTRecipe,
		RequirePower:     item.RequirePower,
		Power:            item.Power,
		CPUPower:         item.CPUPower,
		NodeCount:        item.NumNodes,
		Extra:            item.Extra,
	}
}

func workerOf(w *config.Worker) Worker {
	return Worker{
		NumWorker:          w.NumWorker,
		Parallelism:        Parallelism(w.Parallelism),
		Hardware:           w.Hardware,
		DWDPSize:           w.DWDPSize,
		AdditionalSettings: w.AdditionalSettings,
		NullSettings:       w.NullSettings,
		Extra:              w.Extra,
	}
}
