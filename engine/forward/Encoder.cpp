#include "engine/forward/Encoder.h"

#include "engine/base/Json.h"
#include "engine/base/Utf8.h"
#include "engine/export/Lines.h"
#include "engine/proof/Payload.h"

#include <sys/utsname.h>

#include <algorithm>

namespace cordon::forward {
namespace {

constexpr std::size_t bytesPerItem = 4;

void cut(Json& value, std::size_t textBytes)
{
    if (value.is_string()) {
        auto& text = value.get_ref<std::string&>();
        if (text.size() > textBytes)
            text = cutWithCount(text, textBytes);
    } else if (value.is_structured()) {
        const auto kept = std::min(value.size(), textBytes / bytesPerItem);
        value.erase(std::next(value.begin(), static_cast<std::ptrdiff_t>(kept)), value.end());
        for (Json& member : value)
            cut(member, textBytes);
    }
}

} // namespace

std::string lineOf(const Logged& event, Collector::Format format)
{
    if (format == Collector::Format::Json)
        return event.payload;
    return format == Collector::Format::Cef ? cefLine(event) : ocsfLine(event);
}

Logged abridged(const Logged& event, std::size_t textBytes)
{
    Json json = event.json();
    for (Json* part : {&json["input_params"], &json["resource"]["name"], &json["result"]["output"]})
        cut(*part, textBytes);
    json["abridged"] = true;
    return Logged{{event.leaf, event.salt, payloadOf(json), event.erasedBy}};
}

Severity severityOf(const Leaf& leaf)
{
    if (!leaf.violation.empty())
        return Severity::Violation;
    return leaf.result == "success" ? Severity::Routine : Severity::Unsuccessful;
}

const std::string& hostName()
{
    static const std::string name = [] {
        utsname system{};
        uname(&system);
        std::string word = system.nodename;
        std::erase_if(word, [](char letter) { return letter < '!' || letter > '~'; });
        return word.empty() ? "-" : word;
    }();
    return name;
}

} // namespace cordon::forward
