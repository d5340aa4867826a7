#include "functions/array/sequence.h"
#include "functions/time/declarations.h"
#include "functions/time/periods.h"
#include "types/time_text.h"

namespace dremlin::functions::times {
namespace {

template <typename T>
T Lowest(const Range<T>& range) {
  return range.start.value_or(kUnboundedStart<T>);
}

template <typename T>
T Highest(const Range<T>& range) {
  return range.end.value_or(kUnboundedEnd<T>);
}

template <typename T>
std::optional<T> RangeStart(Range<T> range) noexcept {
  return range.start;
}

template <typename T>
std::optional<T> RangeEnd(Range<T> range) noexcept {
  return range.end;
}

template <typename T>
bool ContainsValue(Range<T> range, T value) noexcept {
  return Lowest(range) <= value && value < Highest(range);
}

template <typename T>
bool ContainsRange(Range<T> outer, Range<T> inner) noexcept {
  return Lowest(outer) <= Lowest(inner) && Highest(inner) <= Highest(outer);
}

template <typename T>
bool Overlaps(Range<T> a, Range<T> b) noexcept {
  return Lowest(a) < Highest(b) && Lowest(b) < Highest(a);
}

template <typename T>
Checked<Range<T>> Intersect(Range<T> a, Range<T> b) {
  if (!Overlaps(a, b)) {
    return error::InvalidQuery(
        "Provided RANGE inputs do not overlap. Please check RANGE_OVERLAPS before calling "
        "RANGE_INTERSECT");
  }
  return Range<T>{Lowest(a) > Lowest(b) ? a.start : b.start,
                  Highest(a) < Highest(b) ? a.end : b.end};
}

void CheckStep(Interval step, TypeKind type) {
  const char* fault = nullptr;
  if (step.months < 0 || step.days < 0 || step.micros < 0) {
    fault = "cannot be negative";
  } else if (step.TotalMicros() == 0) {
    fault = "cannot be 0";
  } else if (type == kDate && step.micros != 0) {
    fault = "cannot have a non-zero H:M:S[.F] part for RANGE<DATE>";
  } else if (type == kTimestamp && step.months != 0) {
    fault = "cannot have a non-zero Y-M part for RANGE<TIMESTAMP>";
  } else if (step.months != 0 && (step.days != 0 || step.micros != 0)) {
    fault = "should have either the Y-M part or the D H:M:S[.F] part";
  }
  if (fault != nullptr) throw error::InvalidQuery("GENERATE_RANGE_ARRAY step {}", fault);
}

template <typename T>
std::optional<T> Step(T value, Interval step) {
  if constexpr (std::is_same_v<T, Date>) {
    return step.months != 0 ? AddMonths(value, step.months)
                            : AddUnits(value, step.days, DatePart::kDay);
  } else {
    return AddInterval(value, step);
  }
}

template <typename T>
void Split(Output out, Range<T> range, Interval step, bool keeps_partial) {
  if (!range.start || !range.end) {
    throw error::InvalidQuery("GENERATE_RANGE_ARRAY input RANGE cannot have UNBOUNDED endpoints");
  }
  CheckStep(step, kTimeKind<T>);
  Sequence subranges(out, "GENERATE_RANGE_ARRAY");
  for (T start = *range.start; start < *range.end;) {
    const std::optional<T> next = Step(start, step);
    const bool is_partial = !next || *next > *range.end;
    const T end = is_partial ? *range.end : *next;
    if (keeps_partial || !is_partial) subranges.Append(Range<T>{start, end});
    start = end;
  }
}

template <typename T>
void DeclareRangesOf(Library& library) {
  constexpr TypeKind kBound = kTimeKind<T>;
  const Type range = Type::RangeOf(kBound);
  library.Scalar("RANGE", "The range from a start up to an end. A NULL bound is UNBOUNDED.")
      .Signature(range, {kBound, kBound})
      .Kernel<MakeRange<T>>();
  library.Scalar("RANGE_START", "The lower bound, or NULL if there is none.")
      .Signature(kBound, {range})
      .Kernel<RangeStart<T>>();
  library.Scalar("RANGE_END", "The upper bound, or NULL if there is none.")
      .Signature(kBound, {range})
      .Kernel<RangeEnd<T>>();
  library.Scalar("RANGE_CONTAINS", "Whether the range holds a value, or all of another range.")
      .Signature(kBool, {range, range})
      .Kernel<ContainsRange<T>>()
      .Signature(kBool, {range, kBound})
      .template Kernel<ContainsValue<T>>();
  library.Scalar("RANGE_OVERLAPS", "Whether two ranges have a value in common.")
      .Signature(kBool, {range, range})
      .Kernel<Overlaps<T>>();
  library.Scalar("RANGE_INTERSECT", "What two ranges have in common. They must overlap.")
      .Signature(range, {range, range})
      .Kernel<Intersect<T>>();
  library.Scalar("GENERATE_RANGE_ARRAY", "The range, split into ranges of one interval each.")
      .Signature(Type::ArrayOf(range), {range, kInterval, Arg(kBool).Default(Value::Bool(true))})
      .Kernel<Split<T>>();
}

}  // namespace

void DeclareRanges(Library& library) {
  DeclareRangesOf<Date>(library);
  DeclareRangesOf<Datetime>(library);
  DeclareRangesOf<Timestamp>(library);
}

}  // namespace dremlin::functions::times
