// All that a data folder has of pipelines: its projects, their runs and their schedules.
#pragma once

#include "pipeline/schedule/schedules.h"

namespace dremlin::pipeline {

// It reads nothing until it is used.
struct Pipelines {
  Pipelines(warehouse::Warehouse& its_warehouse, const std::filesystem::path& data_folder)
      : warehouse(its_warehouse),
        registry(data_folder),
        runs(warehouse, registry, data_folder / kPipelinesFolder),
        schedules(registry, runs, data_folder / kPipelinesFolder / "schedules.json") {}

  // Cancels the runs, and starts no more.
  void Stop() {
    schedules.StopClock();
    runs.Stop();
  }

  warehouse::Warehouse& warehouse;
  Registry registry;
  Runs runs;
  Schedules schedules;
};

}  // namespace dremlin::pipeline
