#include "warehouse/fugue/run.h"

#include "catalog/json_members.h"
#include "sql/fugue/frames.h"
#include "sql/syntax/script_parser.h"
#include "sql/syntax/token.h"
#include "warehouse/ddl/run.h"
#include "warehouse/fugue/svg.h"
#include "warehouse/jobs/jobs.h"
#include "warehouse/query/query.h"
#include "warehouse/script/run.h"
#include "warehouse/script/state.h"

namespace dremlin::warehouse::fugue {
namespace {

namespace ast = sql::ast;
using sql::fugue::Output;
using sql::fugue::Plot;
using sql::fugue::Step;
using sql::fugue::StepName;

Json ChartJson(const Plot& plot, const StatementResult& result) {
  if (!result.rows) throw error::Invalid("A job that has a destination table cannot draw a chart");
  const Chart chart = MakeChart(plot, *result.rows);
  Json json = {{"kind", Plot::kNames[plot.kind]},
               {"x", plot.x.name},
               {"title", chart.Title()},
               {"svg", DrawSvg(chart)}};
  SetUnlessEmpty(json, "y", plot.y.name);
  SetUnlessEmpty(json, "hue", plot.hue.name);
  return json;
}

// Each output is one plan of the steps that it needs. A step is stored as a temporary table only
// if it must outlive the job, or if several outputs would otherwise see different samples.
class Runner {
 public:
  Runner(sql::fugue::Script script, script::State& state)
      : steps_(std::move(script.steps)), outputs_(std::move(script.outputs)), state_(state) {}

  StatementResult Run() {
    const bool ends_with_step = outputs_.empty() || outputs_.back().steps_before < steps_.size();
    const bool ends_with_yield = ends_with_step && IsKept(steps_.back());
    shares_steps_ = outputs_.size() + (ends_with_step ? 1 : 0) > 1 ||
                    std::ranges::any_of(steps_, [&](const Step& step) { return IsKept(step); }) ||
                    (!outputs_.empty() && outputs_[0].row_count);
    StatementResult result;
    for (const Output& output : outputs_) {
      result = RunOutput(output, !ends_with_step && &output == &outputs_.back());
    }
    StoreSteps(steps_.size());
    if (ends_with_yield) {
      result = {"SCRIPT"};
    } else if (ends_with_step) {
      const ast::QueryPtr last = steps_.back().query;
      result = RunQuery(state_.StatementContext(), *Fused(steps_.size() - 1, last));
    }
    KeepYields();
    result.statistics.update(statistics_);
    return result;
  }

 private:
  bool IsKept(const Step& step) const {
    return step.yielded_as && state_.job().session && !state_.job().dry_run;
  }

  ast::QueryPtr Fused(size_t steps, const ast::QueryPtr& query) const {
    return sql::fugue::Fuse(std::span(steps_).first(steps), query);
  }

  StatementResult RunChild(std::string_view text,
                           const std::function<StatementResult(const Context&)>& run) const {
    return RunChildJob(state_.StatementContext(), text, {}, {{"evaluationKind", "STATEMENT"}}, run);
  }

  StatementResult RunOutput(const Output& output, bool is_last) {
    StoreSteps(output.steps_before);
    const ast::QueryPtr query = Fused(output.steps_before, output.query);
    Json print = Json::object();
    StatementResult result = is_last ? RunQuery(state_.StatementContext(), *query)
                                     : RunChild(output.text, [&](const Context& child) {
                                         print["jobId"] = child.job->request().name.id;
                                         return RunQuery(child, *query);
                                       });
    if (state_.job().dry_run) return result;
    if (output.plot) {
      statistics_["dremlinCharts"].push_back(ChartJson(*output.plot, result));
      return result;
    }
    SetUnlessEmpty(print, "title", output.title);
    if (output.row_count) {
      const PreparedQuery count(state_.StatementContext(),
                                *Fused(output.steps_before, output.row_count));
      SetInt64(print, "rowCount", count.Run()->batch(0)->At(0, 0).As<int64_t>());
    }
    statistics_["dremlinPrints"].push_back(std::move(print));
    return result;
  }

  void StoreSteps(size_t end) {
    for (; next_step_ < end; ++next_step_) {
      const Step& step = steps_[next_step_];
      if (IsKept(step) || (step.is_random && shares_steps_ && !state_.job().dry_run)) {
        Store(next_step_);
      }
    }
  }

  void Store(size_t index) {
    Step& step = steps_[index];
    const Position position = step.query->position;
    const ast::Path name{{{"_SESSION", position}, {StepName(index), position}}};
    const ast::CreateTable create{.head = {.or_replace = true, .temporary = true, .name = name},
                                  .query = Fused(index, step.query)};
    RunChild(step.text, [&](const Context& child) {
      return ddl::Run(child, {position, create}, state_.temporaries());
    });
    step.query = sql::fugue::AllOf(sql::fugue::Table(name));
    stored_.push_back(index);
  }

  // Only now do they take their names, which earlier steps may have read with their old rows.
  void KeepYields() {
    for (const size_t index : stored_) {
      const Step& step = steps_[index];
      const std::string ddl =
          IsKept(step)
              ? fmt::format(
                    "DROP TABLE IF EXISTS _SESSION.{1}; ALTER TABLE _SESSION.{0} RENAME TO {1}",
                    StepName(index), sql::QuoteName(step.yielded_as.name))
              : "DROP TABLE _SESSION." + StepName(index);
      const Context context = state_.StatementContext();
      for (const ast::Statement& statement : sql::ParseScript(ddl)) {
        ddl::Run(context, **statement.As<ast::DdlPtr>(), state_.temporaries());
      }
      if (IsKept(step)) statistics_["dremlinYields"].push_back(step.yielded_as.name);
    }
  }

  std::vector<Step> steps_;
  std::vector<Output> outputs_;
  script::State& state_;
  bool shares_steps_ = false;
  size_t next_step_ = 0;
  std::vector<size_t> stored_;
  Json statistics_ = Json::object();
};

}  // namespace

StatementResult RunScript(const Context& context, std::string_view text) {
  sql::fugue::Script script = sql::fugue::ParseScript(text);
  const std::shared_ptr<script::State> state = StateOf(context);
  const script::State::JobBinding binding(*state, context);
  return Runner(std::move(script), *state).Run();
}

}  // namespace dremlin::warehouse::fugue
