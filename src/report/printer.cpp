#include "report/printer.h"

#include "base/log.h"
#include "base/text.h"

namespace opgauge {

Printer::Printer(Format format, bool names_backends) : names_backends_(names_backends) {
  if (format != Format::kTable) writer_.emplace(OutputFile::standard_output(), format);
}

void Printer::add_case(std::span<const Record> records) {
  if (writer_) {
    writer_->write(records);
  } else {
    table_.add_case(records, names_backends_);
  }
}

void Printer::finish(const std::string& closing) {
  if (writer_) {
    writer_->finish();
    return log_info(trim(closing));
  }
  OutputFile output = OutputFile::standard_output();
  const bool coloured = output.is_terminal() && std::getenv("NO_COLOR") == nullptr;
  output.write(table_.text(coloured) + "\n" + closing);
}

}  // namespace opgauge
