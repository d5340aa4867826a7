// CREATE, ALTER, DROP and UNDROP SCHEMA.
#include "base/ascii.h"
#include "warehouse/ddl/options.h"
#include "warehouse/ddl/statements.h"

namespace dremlin::warehouse::ddl {
namespace {

StatementResult SchemaResult(std::string_view verb, std::string_view operation,
                             const DatasetName& name) {
  return DdlResult(verb, ast::ObjectKind::kSchema, operation, "ddlTargetDataset",
                   ReferenceJson(name));
}

void ChangeOptions(const Context& context, const ast::Options& options, Dataset& dataset) {
  const std::string location = dataset.location;
  ApplyOptions(context, options, dataset);
  if (!EqualsIgnoreCase(dataset.location, location)) {
    throw error::InvalidQuery("The location of dataset {} cannot be changed",
                              dataset.name.ToString());
  }
  dataset.location = location;
}

}  // namespace

StatementResult CreateSchema(const Context& context, const ast::CreateSchema& create) {
  const DatasetName name = context.ResolveDatasetName(create.head.name.ResourceParts());
  Dataset dataset{.name = name, .default_collation = create.default_collation.value_or("")};
  dataset.location.clear();
  ApplyOptions(context, create.options, dataset);
  if (dataset.location.empty()) dataset.location = context.location;
  // The two multi-regions are spelled in capitals.
  if (dataset.location.size() == 2) dataset.location = ToUpper(dataset.location);
  const DdlOperation operation =
      CreateDataset(context, std::move(dataset), IfExistsOf(create.head));
  return SchemaResult("CREATE", DdlOperationName(operation), name);
}

StatementResult AlterSchema(const Context& context, const ast::Alter& alter) {
  const DatasetName name = context.ResolveDatasetName(alter.name.ResourceParts());
  if (alter.if_exists && !context.catalog().FindDataset(name)) {
    return SchemaResult("ALTER", "SKIP", name);
  }
  UpdateDataset(context, name, [&](Dataset& dataset) {
    for (const ast::AlterAction& action : alter.actions) {
      if (action.kind == ast::AlterAction::kSetDefaultCollation) {
        dataset.default_collation = action.collation;
      }
      ChangeOptions(context, action.options, dataset);
    }
  });
  return SchemaResult("ALTER", "ALTER", name);
}

StatementResult DropSchema(const Context& context, const ast::Drop& drop) {
  const DatasetName name = context.ResolveDatasetName(drop.name.ResourceParts());
  if (drop.if_exists && !context.catalog().FindDataset(name)) {
    return SchemaResult("DROP", "SKIP", name);
  }
  DropDataset(context, name, drop.cascade);
  return SchemaResult("DROP", "DROP", name);
}

StatementResult UndropSchema(const Context& context, const ast::UndropSchema& undrop) {
  const DatasetName name = context.ResolveDatasetName(undrop.name.ResourceParts());
  for (const OptionValue& option : OptionValue::AllOf(context, undrop.options)) {
    if (option.name() != "location") throw option.Unknown();
  }
  if (undrop.if_not_exists && context.catalog().FindDataset(name)) {
    return SchemaResult("UNDROP", "SKIP", name);
  }
  UndropDataset(context, name);
  return SchemaResult("UNDROP", "UNDROP", name);
}

}  // namespace dremlin::warehouse::ddl
