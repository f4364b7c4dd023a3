#pragma once

// What the JSON outputs have in common. Heavy: include this from .cc files only.

#include "core/json.h"
#include "report/results.h"

namespace eyelid {

Json BoxJson(const Box& box);
// Their times count from `origin`.
Json SubjectsJson(std::span<const NamedSubject> subjects, Time origin);
Json AuditJson(const Audit& audit);
Json EventJson(const ScanResults& results, const FileResult& file, const ReportedEvent& event);
Json SceneryJson(const ScanResults& results);
Json SummaryObject(const ScanResults& results);

}  // namespace eyelid
