// Legacy SQL's time functions. All work in UTC, and take microseconds for a TIMESTAMP.
#include "sql/analysis/casts.h"
#include "sql/legacy/functions.h"

namespace dremlin::sql::legacy {
namespace {

// The SAFE form of a function whose last argument is a date part, or INTERVAL `count` and that.
ExprPtr CallWithPart(const Form& form, std::string_view function, const Exprs& operands,
                     DatePart part, const ExprPtr& count = nullptr) {
  std::vector<Argument> arguments = ArgumentsOf(operands, form.position);
  arguments.push_back(
      {"", {count ? count : plan::Null(kInt64), form.position}, part, count != nullptr});
  return CallSafely(form.place.scope(), function, arguments, form.position);
}

ExprPtr DateOf(const Form& form, size_t index) {
  return Convert(form.place.scope(), form[index], kDate);
}

ExprPtr Now(const Form& form) { return form.Strict("CURRENT_TIMESTAMP", {}); }

// Of the operand, or of the present if there is none.
Builder Formatted(std::string_view format) {
  return [format](const Form& form) {
    return form.Strict("FORMAT_TIMESTAMP",
                       {Text(format), form.operands.empty() ? Now(form) : form[0]});
  };
}

Builder Extracted(DatePart part) {
  return [part](const Form& form) { return CallWithPart(form, "$EXTRACT", {form[0]}, part); };
}

Builder TruncatedMicros(DatePart part) {
  return [part](const Form& form) {
    return form.As(kInt64, CallWithPart(form, "TIMESTAMP_TRUNC", {form[0]}, part));
  };
}

Builder FromCount(std::string_view function) {
  return [function](const Form& form) { return form.Safe(function, {form.As(kInt64, form[0])}); };
}

ExprPtr DateAdd(const Form& form) {
  const auto unit = form.Constant(2).As<std::string_view>();
  const std::optional<DatePart> part = DatePartNamed(unit);
  constexpr std::array kUnits{DatePart::kYear, DatePart::kMonth,  DatePart::kWeek,  DatePart::kDay,
                              DatePart::kHour, DatePart::kMinute, DatePart::kSecond};
  if (std::ranges::count(kUnits, part) == 0) {
    throw error::At(form.position,
                    "The unit of DATE_ADD must be YEAR, MONTH, WEEK, DAY, HOUR, MINUTE or SECOND, "
                    "not '{}'",
                    unit);
  }
  const ExprPtr sum = CallWithPart(
      form, "DATETIME_ADD", {Convert(form.place.scope(), form[0], kDatetime)}, *part, form[1]);
  return Convert(form.place.scope(), sum, kTimestamp);
}

ExprPtr DateDiff(const Form& form) {
  return CallWithPart(form, "DATE_DIFF", {DateOf(form, 0), DateOf(form, 1)}, DatePart::kDay);
}

}  // namespace

ScalarFunctions TimeFunctions() {
  using F = const Form&;
  const Parameters moment{{kTimestamp}};
  const Parameters count{{kNumber}};
  return {
      {"CURRENT_DATE", {{}, Formatted("%F")}},
      {"CURRENT_TIME", {{}, Formatted("%T")}},
      {"CURRENT_TIMESTAMP", {{}, Now}},
      {"NOW", {{}, [](F f) { return f.As(kInt64, Now(f)); }}},
      {"DATE", {moment, Formatted("%E4Y-%m-%d")}},
      {"TIME", {moment, Formatted("%T")}},
      {"FORMAT_UTC_USEC", {moment, [](F f) { return f.As(kString, f[0]); }}},
      {"STRFTIME_UTC_USEC",
       {{{kTimestamp, kString}}, [](F f) { return f.Safe("FORMAT_TIMESTAMP", {f[1], f[0]}); }}},
      {"PARSE_UTC_USEC", {moment, Strict("UNIX_MICROS")}},
      {"DATE_ADD", {{{kTimestamp, kInt64, kString}}, DateAdd}},
      {"DATEDIFF", {{{kTimestamp, kTimestamp}}, DateDiff}},
      {"YEAR", {moment, Extracted(DatePart::kYear)}},
      {"QUARTER", {moment, Extracted(DatePart::kQuarter)}},
      {"MONTH", {moment, Extracted(DatePart::kMonth)}},
      {"WEEK", {moment, [](F f) { return f.Strict("$LEGACY_WEEK", {DateOf(f, 0)}); }}},
      {"DAY", {moment, Extracted(DatePart::kDay)}},
      {"DAYOFWEEK", {moment, Extracted(DatePart::kDayOfWeek)}},
      {"DAYOFYEAR", {moment, Extracted(DatePart::kDayOfYear)}},
      {"HOUR", {moment, Extracted(DatePart::kHour)}},
      {"MINUTE", {moment, Extracted(DatePart::kMinute)}},
      {"SECOND", {moment, Extracted(DatePart::kSecond)}},
      {"SEC_TO_TIMESTAMP", {count, FromCount("TIMESTAMP_SECONDS")}},
      {"MSEC_TO_TIMESTAMP", {count, FromCount("TIMESTAMP_MILLIS")}},
      {"USEC_TO_TIMESTAMP", {count, FromCount("TIMESTAMP_MICROS")}},
      {"TIMESTAMP_TO_SEC", {moment, Strict("UNIX_SECONDS")}},
      {"TIMESTAMP_TO_MSEC", {moment, Strict("UNIX_MILLIS")}},
      {"TIMESTAMP_TO_USEC", {moment, Strict("UNIX_MICROS")}},
      {"UTC_USEC_TO_HOUR", {moment, TruncatedMicros(DatePart::kHour)}},
      {"UTC_USEC_TO_DAY", {moment, TruncatedMicros(DatePart::kDay)}},
      {"UTC_USEC_TO_MONTH", {moment, TruncatedMicros(DatePart::kMonth)}},
      {"UTC_USEC_TO_YEAR", {moment, TruncatedMicros(DatePart::kYear)}},
      {"UTC_USEC_TO_WEEK",
       {{{kTimestamp, kInt64}},
        [](F f) { return f.Strict("$LEGACY_START_OF_WEEK", {DateOf(f, 0), f[1]}); }}},
  };
}

}  // namespace dremlin::sql::legacy
