// The views of search and vector indexes, which hold no data and so always cover their table.
#include "warehouse/ddl/definition_text.h"
#include "warehouse/information_schema/view.h"

namespace dremlin::warehouse::information_schema {
namespace {

using Kind = Index::Kind;
using AddIndex = void (*)(const Row& name, const Table& table, const Index& index, Rows& rows);

template <Kind kKind, AddIndex kAdd>
void List(const Scope& scope, Rows& rows) {
  for (const TablePtr& table : scope.Tables()) {
    for (const Index& index : table->indexes) {
      Row name = NameOf(table->name);
      name.emplace_back(index.name);
      if (index.kind == kKind) kAdd(name, *table, index, rows);
    }
  }
}

void AddSummary(const Row& name, const Table& table, const Index& index, Rows& rows) {
  Row summary = {"ACTIVE",
                 index.creation_micros,
                 index.creation_micros,
                 table.metadata.modified_micros,
                 nullptr,
                 nullptr,
                 ddl::DefinitionText(index, table.name),
                 100,
                 0,
                 0,
                 0};
  if (index.kind == Kind::kSearch) {
    const auto analyzer = index.options.find("analyzer");
    const std::string literal =
        analyzer == index.options.end() ? "\"LOG_ANALYZER\"" : analyzer->second.literal;
    summary.emplace_back(literal.substr(1, literal.size() - 2));
  }
  rows.Add(name, summary);
}

void AddFieldPaths(const Row& name, const Field& column, const Field& field,
                   const std::string& path, Rows& rows) {
  if (field.kind == kString || field.kind == kJson) rows.Add(name, {column.name, path});
  for (const Field& part : field.fields)
    AddFieldPaths(name, column, part, path + '.' + part.name, rows);
}

void AddColumns(const Row& name, const Table& table, const Index& index, Rows& rows) {
  for (const Field& column : table.schema) {
    const bool is_named = std::ranges::count(index.columns, column.name) > 0;
    if (is_named && column.kind != kStruct) {
      rows.Add(name, {column.name, column.name});
    } else if (is_named || index.columns.empty()) {
      AddFieldPaths(name, column, column, column.name, rows);
    }
  }
}

void AddOptions(const Row& name, const Table&, const Index& index, Rows& rows) {
  rows.AddOptions(name, index.options);
}

constexpr std::string_view kSearchSummary =
    "index_catalog STRING, index_schema STRING, table_name STRING, index_name STRING, "
    "index_status STRING, creation_time TIMESTAMP, last_modification_time TIMESTAMP, "
    "last_refresh_time TIMESTAMP, disable_time TIMESTAMP, disable_reason STRING, ddl STRING, "
    "coverage_percentage INT64, unindexed_row_count INT64, total_logical_bytes INT64, "
    "total_storage_bytes INT64, analyzer STRING";
constexpr std::string_view kVectorSummary = kSearchSummary.substr(0, kSearchSummary.rfind(','));
constexpr std::string_view kColumns =
    "index_catalog STRING, index_schema STRING, table_name STRING, index_name STRING, "
    "index_column_name STRING, index_field_path STRING";
constexpr std::string_view kOptions =
    "index_catalog STRING, index_schema STRING, table_name STRING, index_name STRING, "
    "option_name STRING, option_type STRING, option_value STRING";

constexpr View kViews[] = {
    {"SEARCH_INDEXES", View::kDataset, kSearchSummary, List<Kind::kSearch, AddSummary>},
    {"SEARCH_INDEX_COLUMNS", View::kDataset, kColumns, List<Kind::kSearch, AddColumns>},
    {"SEARCH_INDEX_OPTIONS", View::kDataset, kOptions, List<Kind::kSearch, AddOptions>},
    {"VECTOR_INDEXES", View::kDataset, kVectorSummary, List<Kind::kVector, AddSummary>},
    {"VECTOR_INDEX_COLUMNS", View::kDataset, kColumns, List<Kind::kVector, AddColumns>},
    {"VECTOR_INDEX_OPTIONS", View::kDataset, kOptions, List<Kind::kVector, AddOptions>},
};

}  // namespace

std::span<const View> IndexViews() { return kViews; }

}  // namespace dremlin::warehouse::information_schema
