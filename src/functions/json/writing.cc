#include "functions/json/writing.h"

#include <boost/container/small_vector.hpp>
#include <cmath>

#include "base/encoding.h"
#include "base/limits.h"
#include "types/decimal.h"
#include "types/geography.h"
#include "types/json_text.h"
#include "types/number_text.h"
#include "types/time_text.h"

namespace dremlin::functions::json {
namespace {

constexpr int64_t kMaxExactInteger = int64_t{1} << 53;

bool QuotesWideNumbers(Encoding encoding) {
  return encoding == Encoding::kToJsonString || encoding == Encoding::kStringifyWide;
}

template <typename... Arguments>
void AppendQuoted(std::string& out, const Arguments&... arguments) {
  out += '"';
  AppendText(out, arguments...);
  out += '"';
}

void Append(std::string& out, bool value, Encoding /*encoding*/) {
  out += value ? "true" : "false";
}

void Append(std::string& out, int64_t number, Encoding encoding) {
  const bool is_wide = number > kMaxExactInteger || number < -kMaxExactInteger;
  if (is_wide && QuotesWideNumbers(encoding)) return AppendQuoted(out, number);
  AppendText(out, number);
}

void Append(std::string& out, double number, Encoding encoding) {
  if (!std::isfinite(number)) {
    out += std::isnan(number) ? "\"NaN\"" : number > 0 ? "\"Infinity\"" : "\"-Infinity\"";
  } else if (encoding == Encoding::kToJsonString) {
    AppendText(out, number);
  } else {
    AppendJsonNumber(out, number + 0.0);
  }
}

template <decimal::Decimal T>
void Append(std::string& out, const T& number, Encoding encoding) {
  const std::optional<int64_t> whole = decimal::ToInt64(number);
  if (whole && decimal::FromInt64<T>(*whole) == number) return Append(out, *whole, encoding);
  if (encoding == Encoding::kToJsonString) return AppendQuoted(out, number);
  std::string text;
  AppendText(text, number);
  const bool is_wide = !IsExactJsonNumber(text) || (text.find('.') == std::string::npos &&
                                                    encoding == Encoding::kStringifyWide);
  if (is_wide && encoding == Encoding::kStringifyWide) return AppendQuoted(out, number);
  if (is_wide && encoding == Encoding::kRefuseWide) {
    throw error::InvalidQuery("Input number: {} cannot round-trip through string representation",
                              text);
  }
  out += *CanonicalJson(text, WideNumberMode::kRound);
}

void Append(std::string& out, Date date, Encoding /*encoding*/) { AppendQuoted(out, date); }
void Append(std::string& out, Time time, Encoding /*encoding*/) { AppendQuoted(out, time); }

void Append(std::string& out, Datetime datetime, Encoding /*encoding*/) {
  AppendQuoted(out, datetime, 'T');
}

void Append(std::string& out, Timestamp timestamp, Encoding encoding) {
  Append(out, Datetime{timestamp.micros}, encoding);
  out.insert(out.size() - 1, 1, 'Z');
}

// As an ISO 8601 duration.
void Append(std::string& out, Interval interval, Encoding /*encoding*/) {
  const auto append_part = [&](int64_t count, char unit) {
    if (count != 0) fmt::format_to(std::back_inserter(out), "{}{}", count, unit);
  };
  out += "\"P";
  append_part(interval.months / 12, 'Y');
  append_part(interval.months % 12, 'M');
  append_part(interval.days, 'D');
  if (interval.micros != 0) out += 'T';
  append_part(interval.micros / kMicrosPerHour, 'H');
  append_part(interval.micros % kMicrosPerHour / kMicrosPerMinute, 'M');
  if (const int64_t micros = interval.micros % kMicrosPerMinute; micros != 0) {
    AppendText(out, Numeric::FromScaled(Int128{micros} * 1000));
    out += 'S';
  }
  out += out.back() == 'P' ? "0Y\"" : "\"";
}

template <typename T>
void Append(std::string& out, const Range<T>& range, Encoding encoding) {
  const auto append_bound = [&](bool is_start) {
    out += is_start ? "\"start\":" : "\"end\":";
    const std::optional<T>& bound = is_start ? range.start : range.end;
    if (bound) return Append(out, *bound, encoding);
    out += "null";
  };
  const bool starts_with_start = encoding == Encoding::kToJsonString;
  out += '{';
  append_bound(starts_with_start);
  out += ',';
  append_bound(!starts_with_start);
  out += '}';
}

void AppendStringLike(std::string& out, TypeKind kind, std::string_view content) {
  if (kind == kString) return AppendJsonString(out, content);
  if (kind == kBytes) return AppendJsonString(out, ToBase64(content));
  if (kind == kJson) {
    out += content;
    return;
  }
  out += '"';
  AppendWkt(out, content);
  out += '"';
}

void AppendArray(std::string& out, Cell array, Encoding encoding) {
  out += '[';
  for (size_t i = 0; i < array.size(); ++i) {
    AppendEncoded(out, array[i], encoding);
    out += ',';
  }
  CloseItems(out, ']');
}

void AppendStruct(std::string& out, Cell value, Encoding encoding) {
  boost::container::small_vector<Member, 16> members;
  for (const StructField& field : value.type().fields()) {
    members.push_back({field.name, value[members.size()]});
  }
  AppendObject(out, {members.data(), members.size()}, encoding);
}

class Copier {
 public:
  Copier(std::string& out, JsonCursor& cursor, bool is_pretty)
      : out_(out), cursor_(cursor), is_pretty_(is_pretty) {}

  bool CopyValue(size_t depth) {
    const char first = cursor_.Peek();
    if (first == '{' || first == '[') return CopyContainer(first == '{', depth);
    if (cursor_.AtString()) {
      const auto content = cursor_.ReadString(buffer_);
      if (content) AppendJsonString(out_, *content);
      return content.has_value();
    }
    const auto word = cursor_.ReadWord();
    if (word) out_ += *word;
    return word.has_value();
  }

 private:
  bool CopyContainer(bool is_object, size_t depth) {
    bool is_empty = true;
    const auto begin_item = [&] {
      if (!std::exchange(is_empty, false)) out_ += ',';
      BreakLine(depth + 1);
    };
    const auto copy_member = [&](std::string_view key) {
      begin_item();
      AppendJsonString(out_, key);
      out_ += is_pretty_ ? ": " : ":";
      return CopyValue(depth + 1);
    };
    const auto copy_element = [&] {
      begin_item();
      return CopyValue(depth + 1);
    };
    out_ += is_object ? '{' : '[';
    if (is_object ? !cursor_.ForEachMember(copy_member) : !cursor_.ForEachElement(copy_element)) {
      return false;
    }
    if (!is_empty) BreakLine(depth);
    out_ += is_object ? '}' : ']';
    return true;
  }

  void BreakLine(size_t depth) {
    if (is_pretty_) (out_ += '\n').append(2 * depth, ' ');
  }

  std::string& out_;
  JsonCursor& cursor_;
  bool is_pretty_;
  std::string buffer_;
};

}  // namespace

void AppendEncoded(std::string& out, Cell value, Encoding encoding) {
  if (value.is_null()) {
    out += "null";
    return;
  }
  if (value.type().is(kArray)) return AppendArray(out, value, encoding);
  if (value.type().is(kStruct)) return AppendStruct(out, value, encoding);
  VisitScalarType(value.type(), [&]<typename T>(T) {
    if constexpr (std::is_same_v<T, std::string_view>) {
      AppendStringLike(out, value.type().kind(), value.As<T>());
    } else {
      Append(out, value.As<T>(), encoding);
    }
  });
}

void AppendObject(std::string& out, std::span<Member> members, Encoding encoding) {
  if (encoding != Encoding::kToJsonString) {
    if (!std::ranges::is_sorted(members, {}, &Member::key)) {
      std::ranges::stable_sort(members, {}, &Member::key);
    }
    members = members.first(members.size() - std::ranges::unique(members, {}, &Member::key).size());
  }
  out += '{';
  for (const Member& member : members) {
    AppendJsonString(out, member.key);
    out += ':';
    AppendEncoded(out, member.value, encoding);
    out += ',';
  }
  CloseItems(out, '}');
}

bool AppendCompact(std::string& out, JsonCursor& cursor) {
  return Copier(out, cursor, /*is_pretty=*/false).CopyValue(0);
}

bool AppendPretty(std::string& out, JsonCursor& cursor) {
  return Copier(out, cursor, /*is_pretty=*/true).CopyValue(0);
}

void CloseItems(std::string& out, char bracket) {
  if (out.back() == ',') out.pop_back();
  out += bracket;
}

void CheckDepth(std::string_view json) {
  if (json.size() > 2 * size_t{limits::kMaxJsonDepth} && !JsonCursor(json).ReadValue()) {
    throw error::InvalidQuery("Max nesting of {} has been exceeded in a JSON value",
                              limits::kMaxJsonDepth);
  }
}

}  // namespace dremlin::functions::json
