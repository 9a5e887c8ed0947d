#include "formats/python_source.h"

#include <algorithm>
#include <filesystem>
#include <ranges>
#include <set>

#include "base/errors.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/mapped_file.h"
#include "base/text.h"
#include "formats/python_literal.h"

namespace opgauge {
namespace {

// Python counts CR and CRLF as line ends, and allows a byte-order mark.
std::string python_text(const std::string& path) {
  std::string text(MappedFile(path).bytes());
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return replace_all(replace_all(std::move(text), "\r\n", "\n"), "\r", "\n");
}

std::vector<std::string> lines_of_code(std::string_view text) {
  std::vector<std::string> lines(1);
  while (!text.empty()) {
    size_t length = 1;
    if (text.front() == '#') {
      length = text.find('\n');
    } else if (text.starts_with("'''") || text.starts_with(R"(""")")) {
      length = std::min(text.find(text.substr(0, 3), 3), text.size()) + 3;
    } else if (text.front() == '\n') {
      lines.emplace_back();
    } else {
      if (text.front() == '\'' || text.front() == '"')
        length = std::min(text.find(text.front(), 1), text.find('\n') - 1) + 1;
      lines.back() += text.substr(0, length);
    }
    text.remove_prefix(std::min(length, text.size()));
  }
  return lines;
}

// Anything but a letter, a digit or an underscore ends a word.
std::vector<std::string> words_of(std::string line) {
  std::ranges::replace_if(
      line, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_' && c < 0x80; }, ' ');
  std::vector<std::string> words = split(line, " ");
  std::erase(words, "");
  return words;
}

// A line that extends sys.path is not run. It may mean any of the folders that its words name,
// under the file's own folder or one of the three above that.
void add_search_folders(std::filesystem::path base, const std::vector<std::string>& words,
                        std::set<std::filesystem::path>& folders) {
  for (int level = 0; level < 4; ++level, base = base.parent_path()) {
    std::filesystem::path folder = base;
    folders.insert(folder);
    for (const std::string& word : words) {
      if (is_present(folder / word)) folders.insert(folder /= word);
    }
  }
}

uint64_t hash_with_imports(const std::filesystem::path& path,
                           std::set<std::filesystem::path> folders, std::set<std::string>& seen) {
  if (!seen.insert(real_path(path)).second) return 0;
  const std::string text = python_text(path);
  uint64_t hash = hash_text(0, text);
  folders.insert(path.parent_path());
  for (const std::string& line : lines_of_code(text)) {
    const std::vector<std::string> words = words_of(line);
    if (line.find("sys.path") != std::string::npos)
      add_search_folders(std::filesystem::absolute(path).lexically_normal().parent_path(), words,
                         folders);
    if (words.empty() || (words.front() != "import" && words.front() != "from")) continue;
    for (const std::filesystem::path& folder : folders) {
      // A word is a module here, or in the package that the words before it name.
      std::filesystem::path package = folder;
      for (const std::string& word : words) {
        for (const auto& module :
             {folder / (word + ".py"), package / (word + ".py"), package / word / "__init__.py"}) {
          // A sum is the same in any order, and so wherever the folders are.
          if (is_present(module)) hash += hash_with_imports(module, folders, seen);
        }
        if (is_present(package / word)) package /= word;
      }
    }
  }
  return hash;
}

}  // namespace

uint64_t hash_python_file(const std::string& path) {
  std::set<std::string> seen;
  return hash_with_imports(path, {}, seen);
}

PythonSource::PythonSource(const std::string& path) : lines_(lines_of_code(python_text(path))) {}

Node PythonSource::literal_called(const std::string& name) const {
  for (auto line = lines_.begin(); line != lines_.end(); ++line) {
    const size_t equals = line->find('=');
    if (!line->starts_with(name) || equals == std::string::npos || words_of(*line).front() != name)
      continue;
    std::string text = line->substr(equals + 1);
    while ((bracket_depth(text) > 0 || text.find('}') == std::string::npos ||
            std::ranges::count(text, '{') > std::ranges::count(text, '}')) &&
           ++line != lines_.end())
      text += *line;
    try {
      return parse_python_literal(text);
    } catch (const ParseError& error) {
      throw ParseError(name + " must be a plain dictionary of names: " + error.what());
    }
  }
  return {};
}

bool PythonSource::Class::defines(const std::string& member) const {
  return std::ranges::any_of(
      split(replace_all(replace_all(body, "(", " "), ")", " "), "\n"),
      [&](const std::string& line) {
        const std::vector<std::string> words = words_of(line);
        const size_t at =
            !words.empty() && (words.front() == "def" || words.front() == "class") ? 1 : 0;
        return at < words.size() && words[at] == member;
      });
}

std::map<std::string, PythonSource::Class> PythonSource::classes() const {
  std::map<std::string, Class> found;
  Class* open = nullptr;
  std::string indent;
  for (const std::string& line : lines_) {
    if (trim(line).empty()) continue;
    const std::string own_indent = line.substr(0, line.find_first_not_of(" \t"));
    if (!own_indent.empty()) {
      if (indent.empty()) indent = own_indent;
      // Deeper lines are inside a member.
      if (open != nullptr && own_indent == indent) open->body += line + "\n";
      continue;
    }
    const std::vector<std::string> words = words_of(line);
    indent.clear();
    open = words.size() > 1 && words.front() == "class"
               ? &(found[words[1]] = {words.size() > 2 && words[2] != "object", ""})
               : nullptr;
  }
  return found;
}

}  // namespace opgauge
