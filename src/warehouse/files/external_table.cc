#include "warehouse/files/external_table.h"

#include "base/json_fields.h"
#include "warehouse/files/load.h"

namespace dremlin::warehouse {
namespace {

std::vector<std::string> SourceUris(const Table& table) {
  std::vector<std::string> uris = JsonFields(table.external).Strings("sourceUris");
  if (uris.empty()) throw error::Invalid("An external table needs at least one source URI");
  return uris;
}

}  // namespace

Schema ExternalSchema(const Context& context, const Table& table) {
  const formats::ReadOptions options = formats::ReadOptionsFromJson(table.external);
  SourceUris(table);
  if (!table.schema.empty() && !options.hive) return table.schema;
  return OpenExternalTable(context, table)->schema();
}

std::shared_ptr<const formats::FileSource> OpenExternalTable(const Context& context,
                                                             const Table& table) {
  const formats::ReadOptions options = formats::ReadOptionsFromJson(table.external);
  if (table.schema.empty() && !options.autodetect && !formats::IsSelfDescribing(options.format)) {
    throw error::Invalid("The external table {} needs a schema, or autodetect", table.name.table);
  }
  return formats::OpenFiles(FindFiles(context, SourceUris(table)), options, table.schema);
}

}  // namespace dremlin::warehouse
