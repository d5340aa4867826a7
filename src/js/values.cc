#include "js/values.h"

#include "base/encoding.h"
#include "base/error.h"
#include "types/calendar.h"
#include "types/decimal.h"
#include "types/json_text.h"
#include "types/number_text.h"

namespace dremlin::js {
namespace {

constexpr int64_t kMaxExactInteger = int64_t{1} << 53;
constexpr int64_t kMicrosPerMillisecond = 1'000;

bool IsExact(int64_t number) { return number >= -kMaxExactInteger && number <= kMaxExactInteger; }

Error Garbled() { return error::Internal("a JavaScript worker sent a malformed reply"); }

// The UTF-16 units of the character that a byte of UTF-8 starts, if it starts one.
size_t UnitsOf(char byte) {
  const auto bits = static_cast<uint8_t>(byte);
  return size_t{(bits & 0xC0) != 0x80} + size_t{bits >= 0xF0};
}

template <typename Number>
void AppendDigits(Values& values, const Number& number) {
  const size_t start = values.text.size();
  AppendText(values.text, number);
  Append(values, Tag::kString, values.text.size() - start);
}

template <decimal::Decimal T>
void AppendDecimal(Values& values, const T& number) {
  const std::optional<int64_t> whole = decimal::ToInt64(number);
  if (whole && IsExact(*whole) && decimal::FromInt64<T>(*whole) == number) {
    Append(values, Tag::kNumber, *whole);
  } else {
    AppendDigits(values, number);
  }
}

void AppendInstant(Values& values, int64_t micros) {
  Append(values, Tag::kInstant, FloorDivide(micros, kMicrosPerMillisecond));
  Append(values, Tag::kNumber, FloorModulo(micros, kMicrosPerMillisecond));
}

void AppendBytes(Values& values, std::string_view bytes, Encoding encoding) {
  if (encoding != Encoding::kAggregate) return AppendString(values, ToBase64(bytes));
  for (const char byte : bytes) AppendUtf8(values.text, static_cast<uint8_t>(byte));
  Append(values, Tag::kString, bytes.size());
}

// A character below U+0100 for each byte.
std::string BytesOfCharacters(std::string_view text) {
  std::string bytes;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool is_pair = static_cast<uint8_t>(text[i]) >= 0x80 && i + 1 < text.size();
    bytes += is_pair ? static_cast<char>(text[i] << 6 | (text[i + 1] & 0x3F)) : text[i];
    if (is_pair) ++i;
  }
  return bytes;
}

// Takes an optional or a Checked. These all return whether the value fits.
template <typename Maybe>
bool SetIfAny(Output out, const Maybe& value) {
  if (value) out.Set(*value);
  return static_cast<bool>(value);
}

bool SetNumber(Output out, double number) {
  switch (out.type().kind()) {
    case kBool:
      out.Set(number != 0);
      return true;
    case kFloat64:
      out.Set(number);
      return true;
    case kInt64:
      if (!(number >= -0x1p63 && number < 0x1p63)) return false;
      out.Set(static_cast<int64_t>(std::round(number)));
      return true;
    case kNumeric:
      return SetIfAny(out, decimal::FromFloat64<Numeric>(number));
    case kBigNumeric:
      return SetIfAny(out, decimal::FromFloat64<BigNumeric>(number));
    default:
      return false;
  }
}

bool SetString(Output out, std::string_view text, Encoding encoding) {
  switch (out.type().kind()) {
    case kString:
      out.Set(text);
      return true;
    case kBytes:
      return SetIfAny(
          out, encoding == Encoding::kAggregate ? BytesOfCharacters(text) : FromBase64(text));
    case kInt64:
      return SetIfAny(out, ParseInt64(text));
    case kFloat64:
      return SetIfAny(out, ParseFloat64(text));
    case kNumeric:
      return SetIfAny(out, ParseNumeric(text));
    case kBigNumeric:
      return SetIfAny(out, ParseBigNumeric(text));
    case kJson:
      return SetIfAny(out, CanonicalJson(text, WideNumberMode::kRound));
    default:
      return false;
  }
}

Error CannotCoerce(std::string_view value, const Type& type) {
  constexpr size_t kMaxShownBytes = 200;
  size_t shown = std::min(value.size(), kMaxShownBytes);
  while (shown < value.size() && UnitsOf(value[shown]) == 0) ++shown;
  return error::InvalidQuery("Failed to coerce output value {}{} to type {}",
                             value.substr(0, shown), shown < value.size() ? "..." : "", type);
}

}  // namespace

bool IsSupported(const Type& type) {
  return std::ranges::none_of(std::array{kTime, kDatetime, kInterval, kGeography, kRange},
                              [&](TypeKind kind) { return type.Contains(kind); });
}

void Append(Values& values, Tag tag, double number) {
  values.tokens.push_back({static_cast<double>(tag), number});
}

void AppendString(Values& values, std::string_view text, Tag tag) {
  size_t units = 0;
  for (const char byte : text) units += UnitsOf(byte);
  Append(values, tag, units);
  values.text += text;
}

void AppendCell(Values& values, Cell cell, Encoding encoding) {
  if (cell.is_null()) return Append(values, Tag::kNull);
  switch (cell.type().kind()) {
    case kBool:
      return Append(values, Tag::kBool, cell.As<bool>());
    case kFloat64:
      return Append(values, Tag::kNumber, cell.As<double>());
    case kInt64: {
      const auto number = cell.As<int64_t>();
      const bool is_number =
          encoding == Encoding::kLegacy || (encoding == Encoding::kAggregate && IsExact(number));
      return is_number ? Append(values, Tag::kNumber, number) : AppendDigits(values, number);
    }
    case kNumeric:
      return AppendDecimal(values, cell.As<Numeric>());
    case kBigNumeric:
      return AppendDecimal(values, cell.As<BigNumeric>());
    case kBytes:
      return AppendBytes(values, cell.As<std::string_view>(), encoding);
    case kDate:
      return AppendInstant(values, cell.As<Date>().days * kMicrosPerDay);
    case kTimestamp:
      return AppendInstant(values, cell.As<Timestamp>().micros);
    case kArray:
    case kStruct:
      Append(values, cell.type().is(kArray) ? Tag::kArray : Tag::kStruct, cell.size());
      for (size_t i = 0; i < cell.size(); ++i) AppendCell(values, cell[i], encoding);
      return;
    default:
      return AppendString(values, cell.As<std::string_view>());
  }
}

ValueReader::ValueReader(const Values& values) : tokens_(values.tokens), text_(values.text) {
  uint8_t bits = 0;
  for (const char byte : text_) bits |= static_cast<uint8_t>(byte);
  is_ascii_ = bits < 0x80;
}

Token ValueReader::TakeToken() {
  if (done()) throw Garbled();
  const Token token = tokens_.front();
  if (!(token.tag >= 0 && token.tag <= static_cast<double>(Tag::kState))) throw Garbled();
  tokens_ = tokens_.subspan(1);
  return token;
}

std::string_view ValueReader::TakeText(double units) {
  if (!(units >= 0 && units <= static_cast<double>(text_.size()))) throw Garbled();
  auto bytes = static_cast<size_t>(units);
  if (!is_ascii_) {
    size_t left = std::exchange(bytes, 0);
    for (; bytes < text_.size() && UnitsOf(text_[bytes]) <= left; ++bytes) {
      left -= UnitsOf(text_[bytes]);
    }
  }
  return std::exchange(text_, text_.substr(bytes)).substr(0, bytes);
}

std::string_view ValueReader::TakeString() { return TakeText(TakeToken().number); }

bool ValueReader::SetInstant(Output out, double milliseconds) {
  const double further = TakeToken().number;
  constexpr double kPastAnyYear = 1e15;
  if (!(std::abs(milliseconds) < kPastAnyYear && std::abs(further) < kPastAnyYear)) return false;
  const Datetime instant{static_cast<int64_t>(milliseconds) * kMicrosPerMillisecond +
                         static_cast<int64_t>(further) % kMicrosPerMillisecond};
  if (!IsInRange(instant) || !(out.type().is(kDate) || out.type().is(kTimestamp))) return false;
  out.type().is(kDate) ? out.Set(DateOf(instant)) : out.Set(Timestamp{instant.micros});
  return true;
}

void ValueReader::Take(Output out, Encoding encoding) {
  const auto [tag, number] = TakeToken();
  const Type& type = out.type();
  switch (static_cast<Tag>(static_cast<uint8_t>(tag))) {
    case Tag::kNull:
      return out.SetNull();
    case Tag::kBool:
    case Tag::kNumber:
      if (SetNumber(out, number)) return;
      throw CannotCoerce(std::isnan(number) ? "NaN" : fmt::to_string(number), type);
    case Tag::kString: {
      const std::string_view text = TakeText(number);
      if (SetString(out, text, encoding)) return;
      throw CannotCoerce(fmt::format("\"{}\"", text), type);
    }
    case Tag::kInstant:
      if (SetInstant(out, number)) return;
      throw CannotCoerce(fmt::format("Date({})", number), type);
    case Tag::kArray:
      if (!type.is(kArray) || !(number >= 0 && number <= tokens_.size())) throw Garbled();
      out.BeginArray();
      for (auto left = static_cast<size_t>(number); left > 0; --left) {
        Take(out.AppendElement(), encoding);
      }
      return;
    case Tag::kStruct:
      if (!type.is(kStruct)) throw Garbled();
      for (size_t i = 0; i < type.fields().size(); ++i) Take(out.field(i), encoding);
      return;
    case Tag::kMismatch:
      throw CannotCoerce(TakeText(number), type);
    default:
      throw Garbled();
  }
}

}  // namespace dremlin::js
