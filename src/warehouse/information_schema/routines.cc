// The views of functions and procedures.
#include "warehouse/ddl/definition_text.h"
#include "warehouse/ddl/options.h"
#include "warehouse/ddl/statements.h"
#include "warehouse/information_schema/view.h"

namespace dremlin::warehouse::information_schema {
namespace {

Row NameOf(const RoutineName& name) { return {name.project, name.dataset, name.routine}; }

Json ReturnType(const Routine& routine) {
  if (!routine.return_type) return nullptr;
  return ddl::TypeText(RoutineArgument{.type = routine.return_type,
                                       .is_table = routine.kind == RoutineKind::kTableFunction});
}

void ListRoutines(const Scope& scope, Rows& rows) {
  for (const RoutinePtr& routine : scope.Routines()) {
    const auto& [project, dataset, name] = routine->name;
    const bool is_sql = routine->language == RoutineLanguage::kSql;
    const Json is_deterministic =
        routine->determinism == Determinism::kUnspecified
            ? Json()
            : Json(YesOrNo(routine->determinism == Determinism::kDeterministic));
    rows.Add(NameOf(routine->name),
             {project, dataset, name, sql::ast::ObjectKindName(ddl::ObjectKindOf(routine->kind)),
              ReturnType(*routine), is_sql ? "SQL" : "EXTERNAL", routine->body,
              is_sql ? Json() : Json("JAVASCRIPT"), is_deterministic, nullptr,
              routine->metadata.creation_micros, routine->metadata.modified_micros,
              ddl::DefinitionText(*routine)});
  }
}

void ListOptions(const Scope& scope, Rows& rows) {
  for (const RoutinePtr& routine : scope.Routines()) {
    rows.AddOptions(NameOf(routine->name), ddl::OptionsOf(*routine));
  }
}

// A declared result is parameter 0.
void ListParameters(const Scope& scope, Rows& rows) {
  for (const RoutinePtr& routine : scope.Routines()) {
    const Row name = NameOf(routine->name);
    if (routine->return_type) rows.Add(name, {0, nullptr, "YES", nullptr, ReturnType(*routine)});
    const bool aggregates = routine->kind == RoutineKind::kAggregateFunction;
    int64_t position = 0;
    for (const RoutineArgument& argument : routine->arguments) {
      rows.Add(name, {++position, NullIfEmpty(ddl::ModeText(argument)), "NO", argument.name,
                      ddl::TypeText(argument), nullptr,
                      aggregates ? Json(YesOrNo(!argument.not_aggregate)) : Json()});
    }
  }
}

constexpr View kViews[] = {
    {"ROUTINES", View::kDatasetOrRegion,
     "specific_catalog STRING, specific_schema STRING, specific_name STRING, "
     "routine_catalog STRING, routine_schema STRING, routine_name STRING, routine_type STRING, "
     "data_type STRING, routine_body STRING, routine_definition STRING, external_language STRING, "
     "is_deterministic STRING, security_type STRING, created TIMESTAMP, last_altered TIMESTAMP, "
     "ddl STRING, connection STRING",
     ListRoutines},
    {"ROUTINE_OPTIONS", View::kDatasetOrRegion,
     "specific_catalog STRING, specific_schema STRING, specific_name STRING, option_name STRING, "
     "option_type STRING, option_value STRING",
     ListOptions},
    {"PARAMETERS", View::kDatasetOrRegion,
     "specific_catalog STRING, specific_schema STRING, specific_name STRING, "
     "ordinal_position INT64, parameter_mode STRING, is_result STRING, parameter_name STRING, "
     "data_type STRING, parameter_default STRING, is_aggregate STRING",
     ListParameters},
};

}  // namespace

std::span<const View> RoutineViews() { return kViews; }

}  // namespace dremlin::warehouse::information_schema
