#include "formats/elf_symbols.h"

#include <cxxabi.h>
#include <elf.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <functional>
#include <memory>

#include "base/text.h"

namespace opgauge {
namespace {

// The result is empty unless the file holds all the items.
template <class Item>
std::vector<Item> read_items(std::ifstream& file, uint64_t offset, uint64_t bytes) {
  const std::streamoff end = file.seekg(0, std::ios::end).tellg();
  const auto size = static_cast<uint64_t>(end);
  if (end < 0 || offset > size || bytes > size - offset) return {};
  std::vector<Item> items(bytes / sizeof(Item));
  file.seekg(static_cast<std::streamoff>(offset));
  file.read(reinterpret_cast<char*>(items.data()),
            static_cast<std::streamsize>(items.size() * sizeof(Item)));
  return items;
}

FunctionSymbol function_of(const std::string& symbol, bool is_exported) {
  if (!symbol.starts_with("_Z")) return {symbol, is_exported};
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  std::string name = replace_all(text ? text.get() : "", "(anonymous namespace)", "");
  name = name.substr(0, name.find_first_of("(<"));
  const size_t colon = name.rfind(':');
  if (colon == std::string::npos) return {name, is_exported, true};
  return {name.substr(colon + 1), is_exported, true, true};
}

void for_each_function(
    const std::string& library,
    const std::function<void(const Elf64_Sym&, const char* name, bool is_exported)>& visit) {
  std::ifstream file(library, std::ios::binary);
  const auto header = read_items<Elf64_Ehdr>(file, 0, sizeof(Elf64_Ehdr));
  if (header.empty() || std::memcmp(header[0].e_ident, ELFMAG, SELFMAG) != 0) return;
  const auto sections =
      read_items<Elf64_Shdr>(file, header[0].e_shoff, header[0].e_shnum * sizeof(Elf64_Shdr));
  for (const Elf64_Shdr& table : sections) {
    const bool is_dynamic = table.sh_type == SHT_DYNSYM;
    if ((!is_dynamic && table.sh_type != SHT_SYMTAB) || table.sh_link >= sections.size()) continue;
    const Elf64_Shdr& strings = sections[table.sh_link];
    std::vector<char> names = read_items<char>(file, strings.sh_offset, strings.sh_size);
    names.push_back('\0');
    for (const Elf64_Sym& symbol : read_items<Elf64_Sym>(file, table.sh_offset, table.sh_size)) {
      const int type = ELF64_ST_TYPE(symbol.st_info);
      if (type != STT_FUNC && type != STT_GNU_IFUNC) continue;
      if (symbol.st_shndx == SHN_UNDEF || symbol.st_name >= names.size()) continue;
      // The full table repeats the exported functions.
      if (is_dynamic == (ELF64_ST_BIND(symbol.st_info) == STB_LOCAL)) continue;
      visit(symbol, &names[symbol.st_name], is_dynamic);
    }
  }
}

}  // namespace

std::vector<FunctionSymbol> read_functions(const std::string& library) {
  std::vector<FunctionSymbol> functions;
  for_each_function(library, [&](const Elf64_Sym& /*symbol*/, const char* name, bool is_exported) {
    functions.push_back(function_of(name, is_exported));
  });
  return functions;
}

std::string function_at(const std::string& library, uint64_t address) {
  std::string found;
  for_each_function(library, [&](const Elf64_Sym& symbol, const char* name, bool /*is_exported*/) {
    if (address - symbol.st_value < symbol.st_size) found = function_of(name, false).name;
  });
  return found;
}

}  // namespace opgauge
