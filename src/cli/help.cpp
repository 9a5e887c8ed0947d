#include "cli/help.h"

#include <fmt/format.h>
#include <unistd.h>

#include "base/terminal.h"

namespace opgauge {
namespace {

std::string help_entry(const std::string& name, const std::string& help, size_t width) {
  constexpr size_t kIndent = 26;
  constexpr size_t kNarrowestHelp = 20;
  std::string text;
  std::string left = "  " + name;
  if (left.size() >= kIndent) text = std::exchange(left, "") + "\n";
  for (const std::string& line :
       wrap_cell(help, std::max(width, kIndent + kNarrowestHelp) - kIndent))
    text += fmt::format("{:{}}{}\n", std::exchange(left, ""), kIndent, line);
  return text;
}

}  // namespace

std::string help_text(const CLI::App& command) {
  constexpr size_t kUsualWidth = 80;
  constexpr size_t kWidest = 110;
  const size_t terminal = terminal_width(STDOUT_FILENO);
  const size_t width = terminal == kUnlimitedWidth ? kUsualWidth : std::min(terminal, kWidest);
  const bool is_main = command.get_parent() == nullptr;
  std::string usage = is_main ? "SUBCOMMAND [OPTIONS]" : command.get_name() + " [OPTIONS]";
  std::string sections = is_main ? "\nSubcommands:\n" : "";
  for (const CLI::App* subcommand : command.get_subcommands({})) {
    if (!subcommand->get_group().empty())
      sections += help_entry(subcommand->get_name(), subcommand->get_description(), width);
  }
  for (const std::string& group : command.get_groups()) {
    sections += fmt::format("\n{}:\n", group);
    for (const CLI::Option* option : command.get_options()) {
      if (option->get_group() != group) continue;
      std::string name = option->get_name();
      if (option->get_positional()) {
        if (option->get_items_expected_max() > 1) name += "...";
        usage += option->get_required() ? " " + name : fmt::format(" [{}]", name);
      } else if (option->get_items_expected_max() > 0) {
        name += " " + option->get_type_name();
      }
      sections += help_entry(name, option->get_description(), width);
    }
  }
  return wrap_text(fmt::format("{}\nUsage: opgauge {}", command.get_description(), usage), width) +
         sections + "\n" + wrap_text(command.get_footer(), width);
}

}  // namespace opgauge
