// One schedule: when it runs, and what.
#pragma once

#include <string>
#include <vector>

#include "pipeline/run/runs.h"
#include "pipeline/schedule/cron.h"

namespace dremlin::pipeline {

struct Schedule {
  // From REST's Schedule. Throws if it is malformed.
  static Schedule Read(const std::string& name, const JsonFields& json);
  // Those in a project's environments.json and schedules.json, named PIPELINE.ENVIRONMENT.NAME and
  // PIPELINE.NAME.
  static std::vector<Schedule> InFilesOf(const Pipeline& pipeline);

  const std::string& name() const { return request.schedule; }
  int64_t NextMillisAfter(int64_t millis) const;

  RunRequest request;
  std::string cron;
  std::string time_zone;
  bool paused = false;
  bool from_file = false;
};

Json ScheduleJson(const Schedule& schedule);

}  // namespace dremlin::pipeline
