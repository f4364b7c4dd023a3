#pragma once

#include <string_view>

namespace eyelid::output {

// The report's files from web/, embedded at build time.
extern const std::string_view kReportHtml;
extern const std::string_view kReportCss;
extern const std::string_view kReportJs;

}  // namespace eyelid::output
