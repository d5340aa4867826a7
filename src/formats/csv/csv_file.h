// One CSV file, or one sheet, opened at its first row of data.
#pragma once

#include "formats/csv/layout.h"

namespace dremlin::formats {

class CsvFile {
 public:
  // Without a layout it finds one. The request and the file must outlive it.
  CsvFile(const ReadRequest& request, const SourceFile& file,
          std::optional<CsvLayout> layout = std::nullopt);

  const CsvLayout& layout() const { return layout_; }
  // The fields of the header row; empty if there is none.
  const std::vector<std::string>& header() const { return header_; }

  std::optional<TextBlock> Next();
  int64_t stored_bytes_read() const { return text_.stored_bytes_read(); }

 private:
  std::optional<TextBlock> ReadBlock();
  void SkipLeadingRows();

  const ReadRequest& request_;
  const SourceFile& file_;
  TextReader text_;
  CsvLayout layout_;
  std::vector<std::string> header_;
  std::optional<TextBlock> first_;
};

}  // namespace dremlin::formats
