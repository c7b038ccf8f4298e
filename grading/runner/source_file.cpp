#include "grading/runner/source_file.h"

#include <iconv.h>

#include "grading/runner/errors.h"
#include "grading/runner/files.h"

namespace overlap {

std::string read_source(const fs::path& file) {
  std::string bytes = read_file(file, kLargestSource + 1);
  const bool is_utf16 = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
  if (!is_utf16 || bytes.size() > kLargestSource) return bytes;

  // The C library's converter, because students need not have ICU.
  std::string text(2 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (converter == reinterpret_cast<iconv_t>(-1))
    throw SetupError("the C library cannot read UTF-16");
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  // A tool that knows no better may have appended a line end of one byte.
  return unread <= 1 ? text.substr(0, text.size() - room) : bytes;
}

}  // namespace overlap
