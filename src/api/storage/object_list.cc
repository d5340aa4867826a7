#include <re2/re2.h>

#include "api/storage/handlers.h"
#include "api/storage/resources.h"
#include "base/encoding.h"
#include "base/error.h"
#include "base/limits.h"

namespace dremlin::cloud_storage {
namespace {

// A list does not stop to read a larger file that was copied in by hand.
constexpr int64_t kMaxBytesToChecksum = limits::kMebibyte;

std::string GlobToRegex(std::string_view glob) {
  std::string regex = "(?s)";
  int open_braces = 0;
  while (!glob.empty()) {
    const auto translate = [&](std::string_view from, std::string_view to) {
      if (!glob.starts_with(from)) return false;
      glob.remove_prefix(from.size());
      regex += to;
      return true;
    };
    if (translate("**/", "(?:.*/)?") || translate("**", ".*") || translate("*", "[^/]*") ||
        translate("?", "[^/]") || (open_braces > 0 && translate(",", "|"))) {
      continue;
    }
    if (translate("{", "(?:")) {
      ++open_braces;
    } else if (open_braces > 0 && translate("}", ")")) {
      --open_braces;
    } else if (translate("[!", "[^") || translate("[", "[")) {
      const std::string_view members = glob.substr(0, glob.find(']') + 1);
      translate(members, members);
    } else {
      if (glob.size() > 1) translate("\\", "");
      translate(glob.substr(0, 1), RE2::QuoteMeta(glob.substr(0, 1)));
    }
  }
  return regex;
}

// A page holds objects and the prefixes that stand for folders, together in order of name.
class Lister {
 public:
  Lister(Store& store, const Request& request)
      : store_(store),
        request_(request),
        paging_(request),
        prefix_(Option("prefix")),
        delimiter_(Option("delimiter")),
        start_(Option("startOffset")),
        end_(Option("endOffset")),
        glob_(GlobToRegex(request.query.String("matchGlob").value_or("**")), RE2::Quiet),
        with_folder_objects_(request.query.Bool("includeTrailingDelimiter").value_or(false)) {
    if (!glob_.ok()) throw error::Invalid("Invalid matchGlob: {}", Option("matchGlob"));
  }

  Json Page() {
    const bool shallow = delimiter_ == "/" && start_.empty() && end_.empty();
    Json page = {{"kind", "storage#objects"}};
    std::string last = paging_.after;
    size_t count = 0;
    for (const std::string& name : store_.Names(request_.Parameter("bucket"), prefix_, shallow)) {
      const size_t cut =
          delimiter_.empty() ? std::string::npos : name.find(delimiter_, prefix_.size());
      const bool is_folder = cut != std::string::npos;
      const std::string entry = is_folder ? name.substr(0, cut + delimiter_.size()) : name;
      if (entry <= last || !IsWithinOffsets(name) || !RE2::FullMatch(entry, glob_)) continue;
      if (count++ == paging_.size) {
        page["nextPageToken"] = ToBase64(last);
        break;
      }
      last = entry;
      if (is_folder) page["prefixes"].push_back(entry);
      if (!is_folder || (with_folder_objects_ && entry == name)) AddObject(page, name);
    }
    return page;
  }

 private:
  std::string Option(std::string_view name) const {
    return request_.query.String(name).value_or("");
  }

  bool IsWithinOffsets(const std::string& name) const {
    return name >= start_ && (end_.empty() || name < end_);
  }

  void AddObject(Json& page, const std::string& name) {
    std::optional<objects::Object> object = store_.Find({request_.Parameter("bucket"), name});
    if (!object) return;
    if (object->size <= kMaxBytesToChecksum) object = store_.WithChecksums(*std::move(object));
    page["items"].push_back(ObjectJson(*object, request_));
  }

  Store& store_;
  const Request& request_;
  Paging paging_;
  std::string prefix_;
  std::string delimiter_;
  std::string start_;
  std::string end_;
  RE2 glob_;
  bool with_folder_objects_;
};

}  // namespace

Response ListObjects(Store& store, Request& request) {
  return http::JsonResponse(Lister(store, request).Page());
}

}  // namespace dremlin::cloud_storage
