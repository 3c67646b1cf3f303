#include "app/cli/Command.h"
#include "app/cli/Engine.h"
#include "app/cli/EventFilters.h"
#include "app/cli/Output.h"
#include "engine/base/Emphasis.h"
#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/JsonMembers.h"
#include "engine/base/Paths.h"
#include "engine/base/Sockets.h"

#include <iostream>
#include <thread>

namespace cordon::cli {
namespace {

constexpr int pageEvents = 1000;
constexpr std::chrono::milliseconds followInterval{100};
constexpr std::chrono::milliseconds reconnectInterval{500};

// The widths are fixed, since rows are printed as their pages arrive.
void printRow(const std::array<std::string, 7>& cells)
{
    constexpr std::array<std::size_t, 7> widths{5, 24, 18, 6, 19, 22, 0};
    std::string line;
    for (std::size_t column = 0; column < cells.size(); ++column) {
        std::string cell = cells[column].empty() ? "-" : cells[column];
        cell.resize(std::max(cell.size(), widths[column]), ' ');
        line += (column == 0 ? "" : "  ") + cell;
    }
    printLine(line);
}

std::string describeResource(const Json& event)
{
    if (event.contains("erased_by"))
        return "(erased; see event " + dumpJson(event["erased_by"]) + ')';
    const Json& params = event.at("input_params");
    std::string name = textOf(event.at("resource").at("name"));
    if (event.at("action") == "http.request")
        return textAt(params, "method") + ' ' + name;
    const std::string summary = plainSummary(textAt(params, "summary"));
    return summary.empty() ? name : name + " (" + summary + ')';
}

void printEvent(const Json& event)
{
    const std::string violation = textOf(event.at("violation"));
    const std::string result = textOf(event.at("result").at("status"));
    printRow({std::to_string(event.at("seq").get<std::int64_t>()), textOf(event.at("timestamp")),
              textOf(event.at("sandbox_info").at("name")), textOf(event.at("source")),
              textOf(event.at("action")),
              violation.empty() ? result : result + " (" + violation + ')',
              describeResource(event)});
}

/// Prints the matching events, each once, however often it is asked to go on.
class Listing {
public:
    explicit Listing(const Arguments& arguments)
        : m_params(eventFilterParams(arguments)), m_json{arguments.has("--json")}
    {
        m_params["limit"] = pageEvents;
    }

    /// Ends at what is newest now, or a busy agent could keep it going for ever.
    void catchUp(Client& engine)
    {
        m_params.erase("before");
        for (bool more = true; more;) {
            const Json page = engine.call("audit.list", m_params);
            const std::int64_t head = page.at("head");
            m_params.emplace("before", head + 1);
            for (const Json& event : page.at("events"))
                print(event);
            more = page.at("more");
        }
        m_params["after"] = m_params["before"].get<std::int64_t>() - 1;
    }

    /// Until standard output closes, or the engine goes away.
    void follow(Client& engine)
    {
        noticeRestore(engine);
        for (catchUp(engine); std::cout.flush(); catchUp(engine)) {
            // Each listing makes the engine commit at once, which it otherwise does in groups.
            std::this_thread::sleep_for(followInterval);
            engine.call("audit.wait", {{"after", m_params["after"]}});
        }
    }

    [[nodiscard]] bool printedAny() const { return m_printed; }

private:
    /// A restored log gives the numbers after its backup to new events.
    void noticeRestore(Client& engine)
    {
        const Json newest = engine.call(
            "audit.list",
            {{"action", "audit.restore"}, {"newest_first", true}, {"limit", 1}})["events"];
        const Json trace = newest.empty() ? Json{} : newest[0].at("trace_id");
        if (const auto known = std::exchange(m_lastRestore, trace);
            !known || *known == trace || newest.empty())
            return;
        const auto restored = newest[0].at("input_params").value("events", std::int64_t{0});
        m_params["after"] = std::min(restored, m_params.value("after", restored));
        say("the log was restored from a backup, so numbers after " + std::to_string(restored)
            + " are used again");
    }

    void print(const Json& event)
    {
        if (!std::exchange(m_printed, true) && !m_json)
            printRow({"SEQ", "TIME", "SANDBOX", "SOURCE", "ACTION", "RESULT", "RESOURCE"});
        (m_json ? printJson : printEvent)(event);
        m_params["after"] = event.at("seq");
    }

    Json m_params;
    bool m_json;
    bool m_printed = false;
    std::optional<Json> m_lastRestore;
};

/// Starts none, or a follower would undo `cordon engine stop`.
Client awaitEngine()
{
    for (;; std::this_thread::sleep_for(reconnectInterval)) {
        if (Fd socket = connectUnix(Paths::fromEnvironment().apiSocket()))
            return Client{std::move(socket)};
    }
}

int listEvents(const Arguments& arguments)
{
    Listing listing{arguments};
    Client engine = connectToEngine();
    if (!arguments.has("--follow")) {
        listing.catchUp(engine);
        if (!listing.printedAny())
            say("no event in the audit log matches");
        return 0;
    }
    while (std::cout.flush()) {
        try {
            listing.follow(engine);
        } catch (const Error& error) {
            if (error.code() != ErrorCode::Unavailable)
                throw;
            say("the engine has stopped; waiting for the next");
            std::this_thread::sleep_for(reconnectInterval);
            engine = awaitEngine();
        }
    }
    return 0;
}

int showLogStatus(const Arguments& arguments)
{
    Client engine = connectToEngine();
    engine.call("audit.reload");
    Json status = engine.call("audit.status");
    if (arguments.has("--json")) {
        status.erase("lines");
        printJson(status);
        return 0;
    }
    for (const Json& line : status.at("lines"))
        printLine(line);
    return 0;
}

int reload(const Arguments&)
{
    const std::string file = connectToEngine().call("audit.reload").at("file");
    say(std::filesystem::exists(file) ? "the settings of " + file + " are in effect"
                                      : "there is no " + file + ", so the defaults are in effect");
    return 0;
}

} // namespace

void addAuditCommands(Commands& commands)
{
    const Parameter follow{"--follow", Parameter::Kind::Flag, "Then keep printing new ones"};
    commands.push_back({"audit list", "Print the recorded events, oldest first",
                        withEventFilters({follow, jsonFlag}), listEvents});
    commands.push_back({"audit status",
                        "Show the log's size and keys, and where its events go",
                        {jsonFlag},
                        showLogStatus});
    commands.push_back({"audit reload", "Check audit.toml, and put it into effect", {}, reload});
}

} // namespace cordon::cli
