#include "run/accept/order_command.h"

#include <sys/wait.h>

#include <cstdio>

#include "base/text.h"
#include "store/host.h"

namespace opgauge {

Acceptance::CommandRun run_order_command(const std::string& command,
                                         const std::filesystem::path& file) {
  // The size is in blocks of 512 bytes. It keeps a command that never stops from filling the disk.
  const std::string line =
      "ulimit -f 32768; exec " + shell_command({"timeout", "-k", "5", "60", "sh", "-c", command}) +
      " </dev/null >" + shell_command({std::filesystem::absolute(file)}) + " 2>&1";
  // NOLINTNEXTLINE(bugprone-command-processor): the order names a command for the shell.
  FILE* const shell = popen(line.c_str(), "re");
  const int status = shell != nullptr ? pclose(shell) : -1;
  return {file.filename(), WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          sha256_of_file(file).value_or("")};
}

}  // namespace opgauge
