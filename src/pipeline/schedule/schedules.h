// Keeps the schedules of a data folder, and starts their runs when they are due.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <thread>

#include "pipeline/schedule/schedule.h"

namespace dremlin::pipeline {

// Safe to use from many threads. Schedules are given as REST spells them.
class Schedules {
 public:
  Schedules(const Registry& registry, Runs& runs, std::filesystem::path file)
      : registry_(registry), runs_(runs), file_(std::move(file)) {}

  // {schedules, errors}; the errors are those of projects' files. An empty name matches all.
  Json List(const std::string& pipeline);
  Json Put(const std::string& name, const JsonFields& json);
  void Remove(const std::string& name);
  void RemoveAllOf(const std::string& pipeline);
  // Returns the run.
  Json RunNow(const std::string& name);

  // Only a server keeps time. However many times it has missed, a schedule then runs once.
  void StartClock();
  void StopClock();

 private:
  struct Stored {
    std::map<std::string, Schedule> schedules;  // Without those in projects' files.
    // For each schedule, the time up to which nothing is owed.
    std::map<std::string, int64_t> settled_millis;
  };

  void StartDueRuns();
  // The rest need the lock.
  Stored Load() const;
  void Save(const Stored& stored) const;
  // `errors` gets a message for each pipeline whose files cannot be read.
  std::map<std::string, Schedule> All(const Stored& stored,
                                      std::map<std::string, std::string>& errors) const;
  Json StatusOf(const Schedule& schedule, const Stored& stored);

  const Registry& registry_;
  Runs& runs_;
  std::filesystem::path file_;
  std::mutex mutex_;
  std::jthread clock_;
};

}  // namespace dremlin::pipeline
