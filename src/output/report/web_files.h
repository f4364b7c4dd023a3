#pragma once

#include <string_view>

namespace eyelid::output {

// The files of web/.
extern const std::string_view kReportHtml;
extern const std::string_view kReportCss;
extern const std::string_view kReportJs;

}  // namespace eyelid::output
