#pragma once

#include "app/cli/Command.h"
#include "engine/base/JsonFwd.h"

#include <string>
#include <vector>

namespace cordon::cli {

/// A string as it is, nothing for null, and any other value as JSON.
[[nodiscard]] std::string textOf(const Json& value);
/// Of a member, which may be missing.
[[nodiscard]] std::string textOf(const Json& object, const char* member);

/// One line of a command's result, on standard output. Made inert first.
void printLine(const std::string& text);

/// One object on a line of standard output, in ASCII, so that it is inert in a terminal too.
void printJson(const Json& object);

/// Aligned columns under a header. Cells are made inert first.
void printTable(const std::vector<std::string>& header, std::vector<std::vector<std::string>> rows);

/// With --json, an object a line. Otherwise a table, or says `ifNone` if there are none.
void printListing(const Arguments& arguments, const Json& objects,
                  const std::vector<std::string>& header,
                  const std::function<std::vector<std::string>(const Json&)>& rowOf,
                  const std::string& ifNone = {});

/// With --json, the object. Otherwise says the words. Returns 0.
int report(const Arguments& arguments, const Json& object, const std::string& words);

/// "1.5 GiB", of a number of bytes. "-" for null.
[[nodiscard]] std::string sizeText(const Json& bytes);

/// "2026-01-15 10:23", in UTC, of a timestamp.
[[nodiscard]] std::string minuteText(const Json& timestamp);

/// Cordon's own words, on standard error: "cordon: ...". Keeps line breaks; the rest is made inert.
void say(const std::string& text);

/// Asks on standard error, and reads a line. Anything but a yes is a no.
[[nodiscard]] bool confirms(const std::string& question);
/// The same, once the question is out.
[[nodiscard]] bool readsYes();

} // namespace cordon::cli
