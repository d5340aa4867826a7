// All that statements leave behind for later ones, in one script or over the jobs of a session.
#pragma once

#include "warehouse/ddl/temporaries.h"
#include "warehouse/script/failure.h"
#include "warehouse/script/variables.h"
#include "warehouse/statement_result.h"

namespace dremlin::warehouse::script {

class State final : public ScriptScope {
 public:
  // Makes a job the one that uses the state, for as long as it lives.
  class JobBinding {
   public:
    JobBinding(State& state, const Context& job);
    JobBinding(const JobBinding&) = delete;
    JobBinding& operator=(const JobBinding&) = delete;
    ~JobBinding() { state_.job_ = nullptr; }

   private:
    State& state_;
  };

  // What a procedure or dynamic SQL has in place of its caller's.
  struct Locals {
    Variables variables;
    std::shared_ptr<const std::vector<QueryParameter>> parameters;
    std::string project;  // Of a procedure: it completes the names in its body.
  };

  const Context& job() const { return *job_; }
  // The job's context, with what statements have set since.
  Context StatementContext() const;

  Locals& locals() { return locals_; }
  Variables& variables() { return locals_.variables; }
  ddl::Temporaries& temporaries() { return temporaries_; }

  // `name` is in lower case. Every system variable that can be set is a STRING.
  void SetSystemVariable(const std::string& name, const Value& value);
  const Labels& query_labels() const { return query_labels_; }
  void BeginStatement(const Context& statement);
  void EndStatement(const StatementResult& result);
  // Returns the error that was being handled before.
  const Failure* SetHandledError(const Failure* failure) {
    return std::exchange(handled_, failure);
  }
  const Failure* handled_error() const { return handled_; }

  void BeginTransaction(const Context& context);
  // Throws if none is open.
  void EndTransaction(const Context& context, bool commits);

  std::optional<Value> FindVariable(std::string_view name) const override;
  std::optional<Value> FindSystemVariable(std::string_view name) const override;
  RoutinePtr FindTemporaryFunction(std::string_view name) const override;
  std::optional<DatasetName> TemporaryDataset() const override;

 private:
  std::optional<Value> FindScriptVariable(std::string_view name) const;

  const Context* job_ = nullptr;
  Locals locals_;
  ddl::Temporaries temporaries_;
  // After the temporaries, so that it is rolled back before they are dropped.
  std::shared_ptr<Transaction> transaction_;
  int64_t transaction_start_micros_ = 0;

  std::map<std::string, std::string, std::less<>> settings_;  // An empty one is NULL.
  Labels query_labels_;
  std::string current_job_id_;
  std::string last_job_id_;
  std::optional<int64_t> row_count_;
  const Failure* handled_ = nullptr;
};

}  // namespace dremlin::warehouse::script
