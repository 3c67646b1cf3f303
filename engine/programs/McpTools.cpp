#include "engine/programs/McpTools.h"

#include "engine/base/Error.h"
#include "engine/base/Resources.h"
#include "engine/base/Text.h"
#include "engine/crypto/Base64.h"
#include "engine/programs/GuestFiles.h"

#include <algorithm>

namespace cordon {
namespace {

constexpr std::size_t maxShownBytes = 64 << 10;
constexpr std::size_t maxFileBytes = 4 << 20;

[[noreturn]] void rejectArgument(const std::string& reason)
{
    throw Error{ErrorCode::InvalidInput, reason};
}

void requireFit(const std::string& name, const Json& value, const Json& schema)
{
    if (schema.at("type") == "integer") {
        if (!value.is_number_integer() || value < schema.at("minimum")
            || value > schema.at("maximum")) {
            rejectArgument(name + " must be a whole number from " + dumpJson(schema.at("minimum"))
                           + " to " + dumpJson(schema.at("maximum")));
        }
    } else if (!value.is_string()) {
        rejectArgument(name + " must be a string");
    } else if (schema.contains("enum") && std::ranges::count(schema["enum"], value) == 0) {
        rejectArgument(name + " must be one of " + dumpJson(schema["enum"]));
    } else if (schema.contains("maxLength")
               && schema["maxLength"] < value.get_ref<const std::string&>().size()) {
        rejectArgument(name + " may have " + dumpJson(schema["maxLength"]) + " bytes");
    }
}

/// With the defaults. Models often send null for what they leave out.
Json checkedArguments(const Json& schema, const Json& given)
{
    Json arguments = Json::object();
    for (const auto& [name, property] : schema.at("properties").items()) {
        if (property.contains("default"))
            arguments[name] = property["default"];
    }
    for (const auto& [name, value] : given.items()) {
        if (!schema.at("properties").contains(name))
            rejectArgument("there is no argument " + printable(name.substr(0, 100)));
        if (value.is_null())
            continue;
        requireFit(name, value, schema.at("properties").at(name));
        arguments[name] = value;
    }
    for (const std::string name : schema.at("required")) {
        if (!arguments.contains(name))
            rejectArgument(name + " is missing");
    }
    return arguments;
}

Json textResult(const std::string& text, bool isError = false)
{
    return {{"content", {{{"type", "text"}, {"text", validUtf8(text)}}}}, {"isError", isError}};
}

class ToolCall {
public:
    ToolCall(OwnSandboxes& sandboxes, Json arguments, std::stop_token stop)
        : m_sandboxes{sandboxes}, m_arguments(std::move(arguments)),
          m_label{m_arguments.value("sandbox", "")}, m_stop{std::move(stop)}
    {
    }

    Json runCommand()
    {
        return report({"bash", "-c", word("command")}, m_arguments.value("input", ""));
    }

    Json runCode()
    {
        const std::string language = m_arguments.at("language");
        if (language == "bash")
            return report({"bash", "-c", word("code")}, {});
        return report({language == "python" ? "python3" : "node", "-"}, m_arguments.at("code"));
    }

    Json readFile()
    {
        std::string content;
        // One byte more shows that it is too large, without reading it all.
        files().read(
            word("path"),
            [&content](std::string_view bytes) {
                content += bytes.substr(0, maxFileBytes + 1 - content.size());
            },
            0, maxFileBytes + 1);
        if (content.size() > maxFileBytes)
            rejectArgument("the file is over 4 MiB; read a part of it with run_command");
        if (m_arguments.at("encoding") == "base64")
            return textResult(toBase64(content));
        if (validUtf8(content) != content)
            rejectArgument("the file is not UTF-8 text; ask for the encoding base64");
        return textResult(content);
    }

    Json writeFile()
    {
        std::string given = m_arguments.at("content");
        if (m_arguments.at("encoding") == "base64")
            std::erase_if(given, [](char letter) { return letter == '\n' || letter == '\r'; });
        const auto content =
            m_arguments.at("encoding") == "base64" ? fromBase64(given) : std::optional{given};
        if (!content)
            rejectArgument("content is not base64");
        const std::string notices = files().write(word("path"), *content);
        return textResult("Wrote " + std::to_string(content->size()) + " bytes." + notices);
    }

    Json listChanges()
    {
        // With no diffs, which are the host's and would show what the guest has placeholders for.
        const Json listed = m_sandboxes.ask(m_label, "changes.list", {{"diffs", false}});
        std::vector<std::string> lines;
        for (const Json& change : listed.at("changes")) {
            const auto named = [&](const char* member) {
                const Path path = Path{change.at("root").get<std::string>()}
                                  / change.at(member).get<std::string>();
                const Path workspace = listed.at("workspace").get<std::string>();
                return printable(
                    (isWithin(path, workspace) ? path.lexically_relative(workspace) : path)
                        .native());
            };
            lines.push_back(change.at("change").get<std::string>() + ' '
                            + (change.at("from").is_null() ? "" : named("from") + " => ")
                            + named("path")
                            + (change.at("pending") == true
                                   ? " (until the user applies it, only in the sandbox)"
                                   : ""));
        }
        Excerpt text{maxShownBytes};
        text.add(lines.empty() ? "Nothing has changed." : join(lines, "\n"));
        return textResult(text.text() + (listed.at("more") == true ? "\n[and more]" : ""));
    }

    Json createSandbox()
    {
        const Json sandbox = m_sandboxes.create(m_label);
        return textResult("It runs, in " + sandbox.at("workspace").get<std::string>()
                          + ". The user knows it as " + sandbox.at("name").get<std::string>()
                          + '.');
    }

    Json deleteSandbox()
    {
        m_sandboxes.end(m_label);
        return textResult("It has ended.");
    }

private:
    /// An argument that goes on a command line.
    [[nodiscard]] std::string word(const std::string& name) const
    {
        std::string text = m_arguments.at(name);
        if (text.size() > GuestCommand::maxArgumentBytes)
            rejectArgument(name + " is over 128 KiB; put it into a file with write_file");
        return text;
    }

    [[nodiscard]] GuestFiles files() const { return {m_sandboxes, m_label, m_stop}; }

    /// A command that fails is still a call that worked.
    Json report(const std::vector<std::string>& words, const std::string& input)
    {
        const std::chrono::seconds timeout{m_arguments.at("timeout_seconds").get<int>()};
        const auto result =
            m_sandboxes.run(m_label, words, {input, timeout, maxShownBytes, m_stop});
        const std::string output = validUtf8(result.output.text());
        const std::string errors = validUtf8(result.errors.text());
        std::string text =
            output + (errors.empty() ? "" : "\n[standard error]\n" + errors) + result.noticesText();
        if (result.timedOut)
            text += "\n[killed after " + std::to_string(timeout.count()) + " s]";
        else if (result.status != 0 || text.empty())
            text += "\n[exit status " + std::to_string(result.status.value_or(-1)) + ']';
        Json reply = textResult(text, result.timedOut);
        reply["structuredContent"] = {{"status", result.status ? Json(*result.status) : Json{}},
                                      {"stdout", output},
                                      {"stderr", errors},
                                      {"notices", result.notices}};
        return reply;
    }

    OwnSandboxes& m_sandboxes;
    Json m_arguments;
    std::string m_label;
    std::stop_token m_stop;
};

} // namespace

const Json& mcpTools()
{
    static const Json tools = [] {
        Json all = Json::array();
        for (Json each : parseJson(resource("mcp-tools.json"))) {
            each["properties"].emplace(
                "sandbox",
                Json{{"type", "string"},
                     {"description", "A label of create_sandbox. Leave it out for the default "
                                     "sandbox, which starts by itself"}});
            all.push_back({{"name", each["name"]},
                           {"description", each["description"]},
                           {"annotations", {{"readOnlyHint", each.value("readOnly", false)}}},
                           {"inputSchema",
                            {{"type", "object"},
                             {"properties", each["properties"]},
                             {"required", each["required"]},
                             {"additionalProperties", false}}}});
        }
        return all;
    }();
    return tools;
}

Json callMcpTool(OwnSandboxes& sandboxes, const Json& tool, const Json& arguments,
                 const std::stop_token& stop)
try {
    static const std::map<std::string, Json (ToolCall::*)()> steps{
        {"run_command", &ToolCall::runCommand},      {"run_code", &ToolCall::runCode},
        {"read_file", &ToolCall::readFile},          {"write_file", &ToolCall::writeFile},
        {"list_changes", &ToolCall::listChanges},    {"create_sandbox", &ToolCall::createSandbox},
        {"delete_sandbox", &ToolCall::deleteSandbox}};
    ToolCall call{sandboxes, checkedArguments(tool.at("inputSchema"), arguments), stop};
    return (call.*steps.at(tool.at("name")))();
} catch (const std::exception& error) {
    return textResult(error.what(), true);
}

} // namespace cordon
