#pragma once

#include "model/certificate.h"
#include "report/junit_xml.h"
#include "report/view.h"

namespace opgauge {

// The word is "Accepted", "Rejected" or "Incomplete".
std::string verdict_word(CheckVerdict verdict);

// The text reads "7 of 8 cards passed, on 1 host".
std::string count_of_cards(const Certificate& certificate);

// Each check that failed or did not run gives a line.
std::vector<std::string> problems_of(const Certificate& certificate);

// The table has a row for each card, with the verdict of each stage.
std::vector<TableColumn> overview_columns();
std::vector<RowCells> overview_rows(const Certificate& certificate);

// A terminal and Markdown get the overview, unless the view names columns or an order. The other
// formats get a row for each check. An unknown column throws InputError.
std::string render_certificate(const Certificate& certificate, const TableView& view);

// The page has no script, and is laid out for paper.
std::string certificate_page(const Certificate& certificate);

// Each card and each host is a suite. A check that did not run is an error, and never skipped.
std::vector<JunitSuite> certificate_suites(const Certificate& certificate);

}  // namespace opgauge
