// What Cloud Storage knows about a bucket and an object.
#pragma once

#include <cstdint>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace dremlin::objects {

struct Bucket {
  std::string name;
  // Empty for a folder that was mounted or made by hand, which every project sees.
  std::string project;
  int64_t created_micros = 0;
  int64_t updated_micros = 0;
  int64_t metageneration = 1;
  // The fields that clients set, such as location and labels, as the JSON API spells them.
  nlohmann::json attributes = nlohmann::json::object();
};

// Both in base64, as the JSON API spells them.
struct Checksums {
  std::string md5;
  std::string crc32c;
};

struct Object {
  std::string Uri() const { return "gs://" + bucket + "/" + name; }

  std::string bucket;
  std::string name;
  // The ordinary file that holds the bytes. Writes replace it whole, so once open it is stable.
  std::filesystem::path path;
  int64_t size = 0;
  // The file's modification time in microseconds, so an edit by hand is a new generation.
  int64_t generation = 0;
  int64_t metageneration = 1;
  int64_t updated_micros = 0;
  // Absent for a file copied in by hand, until Store::WithChecksums reads it.
  std::optional<Checksums> checksums;
  // The fields that clients set, such as contentType and metadata, as the JSON API spells them.
  nlohmann::json attributes = nlohmann::json::object();
};

// Conditions on the current object. Generation 0 stands for no object.
struct Preconditions {
  // Throws conditionNotMet.
  void Check(int64_t generation, int64_t metageneration) const;

  std::optional<int64_t> generation_match;
  std::optional<int64_t> generation_not_match;
  std::optional<int64_t> metageneration_match;
  std::optional<int64_t> metageneration_not_match;
};

struct ObjectUri {
  // Refuses anything but gs://BUCKET/NAME.
  static ObjectUri Parse(std::string_view uri);

  std::string bucket;
  std::string name;
};

Checksums ChecksumsOf(const std::filesystem::path& file);

}  // namespace dremlin::objects
