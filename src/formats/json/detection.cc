#include "formats/json/detection.h"

#include "base/ascii.h"
#include "base/encoding.h"
#include "base/limits.h"
#include "formats/cells/column_profile.h"
#include "formats/column_names.h"
#include "formats/json/json_file.h"
#include "types/json_cursor.h"

namespace dremlin::formats {
namespace {

// What the values of one key have been.
struct SampledField {
  std::string name;
  std::string path;
  int depth = 0;
  ColumnProfile profile;
  bool has_scalars = false;
  bool has_objects = false;
  bool has_arrays = false;
  bool has_singles = false;
  std::string misfit;  // Why no column but a JSON one can hold them.
  std::vector<SampledField*> children;
  std::map<std::string, SampledField*, std::less<>> children_by_key;
  std::unordered_map<std::string, SampledField*> children_by_name;
};

class JsonDetector {
 public:
  explicit JsonDetector(const ReadRequest& request)
      : request_(request),
        options_(request.options),
        rules_(options_),
        root_{.profile = ColumnProfile(rules_)} {}

  JsonDetection Detect() {
    for (const SourceFile& file : request_.files) {
      InFile(file, [&] { Sample(file); });
      if (!options_.lenient && !fields_.empty()) break;
    }
    for (SampledField& field : fields_) {
      result_.spellings[ToLower(field.path)] = field.profile.GetSpelling(request_.schema.empty());
    }
    if (request_.schema.empty() && fields_.empty() && first_fault_) throw Error(*first_fault_);
    result_.schema = request_.schema.empty() ? FieldsOf(root_) : request_.schema;
    return std::move(result_);
  }

 private:
  void Sample(const SourceFile& source) {
    const auto is_open = [](auto& field) { return field.profile.is_date_order_open(); };
    const JsonSyntax syntax = options_.lenient ? JsonSyntax::kLenient : JsonSyntax::kStrict;
    JsonFile file(request_, source);
    int64_t rows_left = RowsToSample(options_);
    while (const auto block = file.Next()) {
      PlaceFinder places(*block);
      JsonRecords records(block->text, file.layout());
      while (const auto record = records.Next()) {
        if (--rows_left < 0 && !(options_.lenient && std::ranges::any_of(fields_, is_open))) {
          result_.sampled_in_part = true;
          return;
        }
        line_ = places.Of(record->data()).line;
        JsonCursor in(*record, syntax);
        if (IsValidUtf8(*record) && SampleObject(in, root_)) continue;
        if (!first_fault_) first_fault_ = ErrorInFile(source, FaultOf(*record));
      }
    }
  }

  Error FaultOf(std::string_view record) const {
    if (!IsValidUtf8(record)) return error::Invalid("Line {}: {}", line_, kNotUtf8);
    return error::Invalid("Line {}: {} is not a JSON object.{}", line_, Shown(record),
                          options_.lenient ? ""
                                           : " BigQuery needs one on each line; `dremlin load` "
                                             "also reads arrays and indented JSON.");
  }

  bool SampleObject(JsonCursor& in, SampledField& record) {
    return in.ForEachMember([&](std::string_view key) {
      SampledField& field = ChildOf(record, key);
      if (in.Peek() == 'n') return in.ReadWord().has_value();
      if (in.Peek() != '[') {
        field.has_singles = true;
        return SampleValue(in, field);
      }
      field.has_arrays = true;
      return in.ForEachElement([&] { return SampleValue(in, field); });
    });
  }

  bool SampleValue(JsonCursor& in, SampledField& field) {
    const char first = in.Peek();
    if (first == '[') field.misfit = "has an array in an array";
    if (first == 'n' && options_.lenient) field.misfit = "has null in an array";
    if (first == '{' && field.depth == limits::kMaxRecordDepth) field.misfit = "nests too deeply";
    if (first == 'n' || !field.misfit.empty()) return in.ReadValue().has_value();
    if (first == '{') {
      field.has_objects = true;
      return SampleObject(in, field);
    }
    field.has_scalars = true;
    const bool is_string = in.AtString();
    const auto text = is_string ? in.ReadString(buffer_) : in.ReadWord();
    if (!text) return false;
    if (!is_string && IsJsonNumber(*text)) {
      field.profile.AddJsonNumber(*text);
    } else {
      field.profile.Add(*text, line_);
    }
    return true;
  }

  SampledField& ChildOf(SampledField& record, std::string_view key) {
    if (const auto known = record.children_by_key.find(key);
        known != record.children_by_key.end()) {
      return *known->second;
    }
    const std::string name = ColumnName(key, options_);
    SampledField*& child = record.children_by_name[ToLower(name)];
    if (child == nullptr) {
      if (fields_.size() == limits::kMaxColumns) {
        throw error::Invalid("There are more than {} fields", limits::kMaxColumns);
      }
      child = &fields_.emplace_back(name, record.depth == 0 ? name : record.path + '.' + name,
                                    record.depth + 1, ColumnProfile(rules_));
      record.children.push_back(child);
    }
    record.children_by_key.emplace(key, child);
    return *child;
  }

  static std::string Misfit(const SampledField& field) {
    if (!field.misfit.empty()) return field.misfit;
    if (field.has_arrays && field.has_singles) return "is an array in only some rows";
    if (field.has_objects && field.has_scalars) return "is an object in only some rows";
    return field.has_objects && field.children.empty() ? "is always an empty object" : "";
  }

  Schema FieldsOf(const SampledField& record) const {
    Schema schema;
    for (const SampledField* child : record.children) schema.push_back(FieldOf(*child));
    return schema;
  }

  Field FieldOf(const SampledField& sampled) const {
    Field field{.name = sampled.name};
    if (const std::string misfit = Misfit(sampled); !misfit.empty()) {
      if (!options_.lenient) {
        throw error::Invalid(
            "Cannot detect the type of field {}, which {}. Give a schema in which it is JSON.",
            sampled.path, misfit);
      }
      request_.notes->Add(fmt::format("Column {} is JSON because it {}.", sampled.path, misfit));
      field.kind = kJson;
      return field;
    }
    field.mode = sampled.has_arrays ? Mode::kRepeated : Mode::kNullable;
    field.kind = sampled.has_objects ? kStruct : sampled.profile.Kind();
    field.fields = FieldsOf(sampled);
    sampled.profile.Explain(sampled.path, field.kind, *request_.notes);
    return field;
  }

  const ReadRequest& request_;
  const ReadOptions& options_;
  ProfileRules rules_;
  SampledField root_;
  std::deque<SampledField> fields_;
  int64_t line_ = 0;
  std::string buffer_;
  std::optional<Error> first_fault_;
  JsonDetection result_;
};

}  // namespace

JsonDetection DetectJson(const ReadRequest& request) { return JsonDetector(request).Detect(); }

}  // namespace dremlin::formats
