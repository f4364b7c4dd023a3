#pragma once

// What the JSON outputs have in common. Heavy: include this from .cc files only.

#include <nlohmann/json.hpp>

#include "report/results.h"

namespace eyelid {

using Json = nlohmann::ordered_json;

double Rounded(double value, int decimals);
double RoundedSeconds(Time time);
Json BoxJson(const Box& box);
Json AuditJson(const Audit& audit);
Json EventJson(const ScanResults& results, const FileResult& file, const ReportedEvent& event);
Json SceneryJson(const ScanResults& results);
Json SummaryObject(const ScanResults& results);

// A file's name may be any bytes. Those that are not UTF-8 are replaced, and cost no result.
std::string Dump(const Json& json, int indent = -1);

}  // namespace eyelid
