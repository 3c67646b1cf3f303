#include "engine/base/Text.h"
#include "engine/serve/Dialect.h"
#include "engine/serve/Multipart.h"

#include <array>
#include <csignal>

namespace cordon {
namespace {

/// Cuts output as OpenSandbox's daemon does: a line without its end, and "\n" for an empty one.
class OutputLines {
public:
    static constexpr std::size_t maxLineBytes = 1 << 20;

    explicit OutputLines(std::function<void(const std::string&)> tell) : m_tell{std::move(tell)} {}

    void take(std::string_view bytes)
    {
        for (const char letter : bytes) {
            const bool afterReturn = std::exchange(m_afterReturn, letter == '\r');
            if (letter == '\n' && afterReturn)
                continue;
            const bool ends = letter == '\n' || letter == '\r';
            if (!ends || m_line.empty())
                m_line += ends ? '\n' : letter;
            if (ends || m_line.size() == maxLineBytes)
                flush();
        }
    }

    void flush()
    {
        if (!m_line.empty())
            m_tell(std::exchange(m_line, {}));
    }

private:
    std::function<void(const std::string&)> m_tell;
    std::string m_line;
    bool m_afterReturn = false;
};

Json asOpenSandboxEntry(const GuestFiles::Entry& entry)
{
    constexpr std::array types{"file", "directory", "symlink", "other"};
    // The mode's octal digits, read as a decimal number.
    const unsigned mode =
        (entry.mode >> 6 & 7) * 100 + (entry.mode >> 3 & 7) * 10 + (entry.mode & 7);
    return {{"path", entry.path},
            {"type", types.at(static_cast<std::size_t>(entry.kind))},
            {"size", entry.size},
            {"mode", mode},
            {"owner", entry.owner},
            {"group", entry.group},
            {"modified_at", formatTime(entry.modified)}};
}

class OpenSandboxGuestCall {
public:
    OpenSandboxGuestCall(Served& served, WebCall& call)
        : m_jobs{served.jobs}, m_call{call}, m_lease{served.leases.find(call.parts().at(1))},
          m_files{served.leases.filesOf(m_lease)}
    {
    }

    void answer()
    {
        if (is("POST", "command"))
            runCommand();
        else if (is("GET", "command/status/*"))
            tellStatus();
        else if (is("GET", "command/*/logs"))
            tellLog();
        else if (is("GET", "files/download"))
            download();
        else if (is("GET", "files/info") || is("GET", "directories/list"))
            describe();
        else if (is("GET", "ping") || change())
            m_call.reply(200, Json::object());
        else
            throwUnsupported(m_call);
    }

private:
    [[nodiscard]] bool is(const std::string& method, const std::string& path) const
    {
        return m_call.is(method + " /guest/*/" + path);
    }

    void runCommand()
    {
        const Json request = m_call.json();
        for (const char* id : {"uid", "gid"})
            requireOrdinaryUser(request.contains(id) ? dumpJson(request[id]) : "");
        const Jobs::Order order{.words = {"bash", "-c", request.at("command")},
                                .folder = request.value("cwd", ""),
                                .variables = textsIn(request, "envs"),
                                .timeout = durationIn(request, "timeout", Duration{1}, {}),
                                .keepsLog = request.value("background", false)};
        m_call.prepare(200, "text/event-stream");
        std::string events;
        const auto tell = [&](const char* type, Json event = Json::object()) {
            event.update({{"type", type}, {"timestamp", systemNow().time_since_epoch().count()}});
            events += dumpJson(event) + "\n\n";
        };
        const auto send = [&](bool isLast) { m_call.write(std::exchange(events, {}), isLast); };
        const auto fail = [&](const std::string& value, const std::string& why) {
            tell("error",
                 {{"error",
                   {{"ename", "CommandExecError"}, {"evalue", value}, {"traceback", {why}}}}});
        };
        OutputLines output{[&](const std::string& line) { tell("stdout", {{"text", line}}); }};
        OutputLines errors{[&](const std::string& line) { tell("stderr", {{"text", line}}); }};
        const TimePoint start = systemNow();
        const auto complete = [&] {
            tell("execution_complete", {{"execution_time", (systemNow() - start).count()}});
        };
        const Jobs::Handlers handlers{
            [&](int id) {
                tell("init", {{"text", std::to_string(id)}});
                if (order.keepsLog)
                    complete();
                send(order.keepsLog);
            },
            [&](GuestCommand::Stream stream, std::string_view bytes) {
                (stream == GuestCommand::Stream::Output ? output : errors).take(bytes);
                send(false);
            },
            [&] {
                tell("ping");
                send(false);
            }};
        try {
            const auto result = m_jobs.run(m_lease, order, handlers);
            output.flush();
            errors.flush();
            const std::string status = std::to_string(result.status.value_or(-1));
            if (result.status == 0)
                complete();
            else
                fail(status, result.timedOut ? "killed for its time" : "exit status " + status);
        } catch (const Error& error) {
            if (!m_call.hasBegun())
                throw;
            fail(error.what(), error.what());
        }
        send(true);
    }

    void tellStatus()
    {
        const Jobs::Job job = m_jobs.find(m_lease, m_call.parts()[4]);
        m_call.reply(200, {{"id", std::to_string(job.id)},
                           {"content", job.order.words.back()},
                           {"running", !job.endedAt},
                           {"exit_code", job.status ? Json(*job.status) : Json{}},
                           {"started_at", formatTime(job.startedAt)},
                           {"finished_at", job.endedAt ? Json(formatTime(*job.endedAt)) : Json{}}});
    }

    void tellLog()
    {
        const Jobs::Job job = m_jobs.find(m_lease, m_call.parts()[3]);
        const std::size_t end = job.logStart + job.log.size();
        const std::string cursor = m_call.value("cursor");
        const std::size_t from =
            std::clamp<std::size_t>(cursor.empty() ? 0 : parseLength(cursor), job.logStart, end);
        m_call.prepare(200, "text/plain", {{"EXECD-COMMANDS-TAIL-CURSOR", std::to_string(end)}});
        m_call.write(std::string_view{job.log}.substr(from - job.logStart), true);
    }

    void download()
    {
        if (!m_call.value("offset").empty() || !m_call.value("limit").empty())
            throwUnsupported("reading by lines; ask for a range of bytes");
        const std::string range = m_call.header("range");
        if (range.empty())
            return sendGuestFile(m_call, m_files, m_call.value("path"));
        const std::size_t dash = range.find('-');
        if (!range.starts_with("bytes=") || dash == std::string::npos || dash == 6)
            throwUnsupported("the range " + range);
        const std::uint64_t first = parseLength(range.substr(6, dash - 6));
        const std::uint64_t last =
            range.ends_with('-') ? INT64_MAX - 1 : parseLength(range.substr(dash + 1));
        sendGuestFile(m_call, m_files, m_call.value("path"), first,
                      last < first ? 0 : last - first + 1);
    }

    void describe()
    {
        const bool lists = m_call.parts()[2] == "directories";
        Json reply = lists ? Json::array() : Json::object();
        for (const std::string& path : m_call.all("path")) {
            if (!lists) {
                reply[path] = asOpenSandboxEntry(m_files.describe(path));
                continue;
            }
            for (const auto& entry : m_files.list(path, m_call.count("depth", 1)))
                reply.push_back(asOpenSandboxEntry(entry));
        }
        m_call.reply(200, reply);
    }

    /// False if it is no such call.
    bool change()
    {
        if (is("DELETE", "command")) {
            m_jobs.controlsOf(m_lease, m_call.value("id"))->signal(SIGKILL);
        } else if (is("POST", "files/upload")) {
            upload();
        } else if (is("DELETE", "files") || is("DELETE", "directories")) {
            for (const std::string& path : m_call.all("path"))
                m_files.remove(path, m_call.parts()[2] == "directories");
        } else if (is("POST", "files/mv")) {
            for (const Json& move : m_call.json())
                m_files.move(move.at("src"), move.at("dest"));
        } else if (is("POST", "directories") || is("POST", "files/permissions")) {
            for (const auto& [path, permission] :
                 m_call.json().get<std::map<std::string, Json>>()) {
                requireOurs(permission);
                if (m_call.parts()[2] != "directories" || m_files.makeFolder(path))
                    permit(path, permission);
            }
        } else {
            return false;
        }
        return true;
    }

    void upload()
    {
        Json about;
        for (const FormPart& part : formParts(m_call.header("content-type"), m_call.body())) {
            if (part.name == "metadata") {
                about = parseJson(part.content);
                requireOurs(about);
            } else {
                m_files.write(about.at("path"), part.content);
                permit(about.at("path"), about);
            }
        }
    }

    static void requireOurs(const Json& permission)
    {
        requireOrdinaryUser(permission.value("owner", ""));
        requireOrdinaryUser(permission.value("group", ""));
        const std::string mode = std::to_string(permission.value("mode", 0));
        if (mode.size() > 4 || mode.find_first_not_of("01234567") != std::string::npos)
            throw Error{ErrorCode::InvalidInput, "a mode is its octal digits, as the number 755"};
    }

    void permit(const std::string& path, const Json& permission) const
    {
        if (const int mode = permission.value("mode", 0); mode > 0)
            m_files.setMode(path, std::to_string(mode));
    }

    Jobs& m_jobs;
    WebCall& m_call;
    Leases::Lease m_lease;
    GuestFiles m_files;
};

} // namespace

void serveOpenSandboxGuest(Served& served, WebCall& call)
try {
    OpenSandboxGuestCall{served, call}.answer();
} catch (const std::exception&) {
    failAsOpenSandbox(call, currentFailure());
}

} // namespace cordon
