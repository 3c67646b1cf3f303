// Files travel over plain HTTP. All else is the Connect protocol, with JSON.

#include "engine/base/Bytes.h"
#include "engine/base/Files.h"
#include "engine/base/Text.h"
#include "engine/crypto/Base64.h"
#include "engine/http/Coding.h"
#include "engine/serve/Dialect.h"
#include "engine/serve/LocalServer.h"
#include "engine/serve/Multipart.h"

#include <arpa/inet.h>

#include <csignal>

namespace cordon {
namespace {

constexpr std::size_t envelopeHeadBytes = 5;

std::string envelope(const Json& message, bool endsStream = false)
{
    const std::string text = dumpJson(message);
    const std::uint32_t length = htonl(static_cast<std::uint32_t>(text.size()));
    return (endsStream ? '\2' : '\0') + std::string{bytesOf(length)} + text;
}

Json asE2bEntry(const GuestFiles::Entry& entry)
{
    constexpr std::array types{"FILE_TYPE_FILE", "FILE_TYPE_DIRECTORY", "FILE_TYPE_SYMLINK",
                               "FILE_TYPE_UNSPECIFIED"};
    Json described{{"name", Path{entry.path}.filename()},
                   {"type", types.at(static_cast<std::size_t>(entry.kind))},
                   {"path", entry.path},
                   {"size", std::to_string(entry.size)},
                   {"mode", entry.mode},
                   {"permissions", entry.permissions},
                   {"owner", entry.owner},
                   {"group", entry.group},
                   {"modifiedTime", formatTime(entry.modified)}};
    if (!entry.linkTarget.empty())
        described["symlinkTarget"] = entry.linkTarget;
    return described;
}

class E2bGuestCall {
public:
    E2bGuestCall(Served& served, WebCall& call, Leases::Lease lease)
        : m_jobs{served.jobs}, m_call{call}, m_lease{std::move(lease)},
          m_files{served.leases.filesOf(m_lease)}
    {
    }

    void answer()
    {
        requireOrdinaryUser(m_call.value("username"));
        if (const std::string basic = m_call.header("authorization"); basic.starts_with("Basic ")) {
            const std::string login = fromBase64(basic.substr(6)).value_or("");
            requireOrdinaryUser(login.substr(0, login.find(':')));
        }
        if (m_call.is("GET /health"))
            m_call.reply(204);
        else if (m_call.is("GET /files"))
            sendGuestFile(m_call, m_files, m_call.value("path"));
        else if (m_call.is("POST /files"))
            upload();
        else if (m_call.header("content-type").ends_with("proto"))
            throwUnsupported("binary Protocol Buffers; send JSON");
        else if (m_call.is("POST /process.Process/Start"))
            start();
        else if (m_call.is("POST /process.Process/*"))
            m_call.reply(200, control(m_call.parts()[1]));
        else if (m_call.is("POST /filesystem.Filesystem/*"))
            manageFiles(m_call.parts()[1]);
        else
            throwUnsupported(m_call);
    }

private:
    void upload()
    {
        std::string inflated;
        std::string_view body = m_call.body();
        if (codingOf(m_call.request()) != Coding::Identity) {
            Inflater{}.take(body, [&inflated](std::string_view bytes) {
                inflated += bytes;
                if (inflated.size() > LocalServer::maxBodyBytes)
                    throw Error{ErrorCode::InvalidInput, "a file may have up to 128 MiB"};
            });
            body = inflated;
        }
        const std::string type = m_call.header("content-type");
        const std::string named = m_call.value("path");
        Json written = Json::array();
        for (const FormPart& part : type.starts_with("multipart/")
                                        ? formParts(type, body)
                                        : std::vector{FormPart{.content = body}}) {
            const std::string path = named.empty() ? part.fileName : named;
            m_files.write(path, part.content);
            written.push_back({{"name", Path{path}.filename()},
                               {"type", "file"},
                               {"path", m_files.describe(path).path}});
        }
        m_call.reply(200, written);
    }

    void start()
    {
        const std::string_view body = m_call.body();
        const Json request = parseJson(body.substr(std::min(envelopeHeadBytes, body.size())));
        if (request.contains("pty"))
            throwUnsupported("terminals; use `cordon exec " + m_lease.name + " -- bash`");
        const Json& process = request.at("process");
        Jobs::Order order{process.value("args", std::vector<std::string>{}),
                          process.value("cwd", ""), textsIn(process, "envs")};
        order.words.insert(order.words.begin(), process.at("cmd"));
        order.takesInput = request.value("stdin", false);
        if (const std::string limit = m_call.header("connect-timeout-ms"); !limit.empty())
            order.timeout =
                durationIn({{"timeout", parseLength(limit)}}, "timeout", Duration{1}, {});

        m_call.prepare(200, "application/connect+json");
        const auto tell = [this](const char* kind, const Json& event) {
            m_call.write(envelope({{"event", {{kind, event}}}}));
        };
        const auto result =
            m_jobs.run(m_lease, order,
                       {[&](int id) { tell("start", {{"pid", id}}); },
                        [&](GuestCommand::Stream stream, std::string_view bytes) {
                            const bool isOutput = stream == GuestCommand::Stream::Output;
                            tell("data", {{isOutput ? "stdout" : "stderr", toBase64(bytes)}});
                        },
                        [&] { tell("keepalive", Json::object()); }});
        if (result.timedOut)
            throw Error{ErrorCode::Timeout, "the command was killed for its time"};
        const int status = result.status.value_or(-1);
        const std::string words = "exit status " + std::to_string(status);
        tell("end", {{"exitCode", status},
                     {"exited", true},
                     {"status", words},
                     {"error", status == 0 ? Json{} : Json(words)}});
        m_call.write(envelope(Json::object(), true), true);
    }

    Json control(const std::string& method)
    {
        if (method == "List")
            return listCommands();
        if (method != "SendSignal" && method != "SendInput" && method != "CloseStdin")
            throwUnsupported(m_call);
        const Json request = m_call.json();
        const auto controls = m_jobs.controlsOf(m_lease, dumpJson(request.at("process").at("pid")));
        if (method == "SendSignal") {
            controls->signal(request.at("signal") == "SIGNAL_SIGTERM" ? SIGTERM : SIGKILL);
        } else if (method == "CloseStdin") {
            controls->endInput();
        } else {
            const auto input = fromBase64(request.at("input").at("stdin").get<std::string>());
            if (!input)
                throw Error{ErrorCode::InvalidInput, "stdin is not base64"};
            controls->write(*input);
        }
        return Json::object();
    }

    Json listCommands()
    {
        Json processes = Json::array();
        for (const Jobs::Job& job : m_jobs.runningIn(m_lease)) {
            const std::vector<std::string>& words = job.order.words;
            processes.push_back({{"pid", job.id},
                                 {"config",
                                  {{"cmd", words[0]},
                                   {"args", std::vector(words.begin() + 1, words.end())},
                                   {"envs", job.order.variables},
                                   {"cwd", job.order.folder}}}});
        }
        return {{"processes", processes}};
    }

    void manageFiles(const std::string& method)
    {
        if (method.find("Watch") != std::string::npos)
            throwUnsupported(m_call);
        const Json request = m_call.json();
        const std::string path = request.value(method == "Move" ? "destination" : "path", "");
        Json reply = Json::object();
        if (method == "ListDir") {
            for (const auto& entry : m_files.list(path, std::max(request.value("depth", 1), 1)))
                reply["entries"].push_back(asE2bEntry(entry));
        } else if (method == "Remove") {
            m_files.remove(path, true);
        } else if (method == "MakeDir" && !m_files.makeFolder(path)) {
            return m_call.reply(409, {{"code", "already_exists"}, {"message", "it is there"}});
        } else if (method == "Stat" || method == "MakeDir" || method == "Move") {
            if (method == "Move")
                m_files.move(request.at("source"), path);
            reply["entry"] = asE2bEntry(m_files.describe(path));
        } else {
            throwUnsupported(m_call);
        }
        m_call.reply(200, reply);
    }

    Jobs& m_jobs;
    WebCall& m_call;
    Leases::Lease m_lease;
    GuestFiles m_files;
};

void failAsConnect(WebCall& call, int status, const std::string& why)
{
    const std::map<int, std::string> codes{{400, "invalid_argument"}, {403, "permission_denied"},
                                           {404, "not_found"},        {409, "failed_precondition"},
                                           {501, "unimplemented"},    {502, "unavailable"},
                                           {504, "deadline_exceeded"}};
    const Json error{{"code", codes.contains(status) ? codes.at(status) : "internal"},
                     {"message", why}};
    if (call.header("content-type").starts_with("application/connect+")) {
        if (!call.hasBegun())
            call.prepare(200, "application/connect+json");
        call.write(envelope({{"error", error}}, true), true);
    } else if (!call.hasBegun()) {
        call.reply(status, error);
    }
}

} // namespace

void serveE2bGuest(Served& served, WebCall& call)
{
    bool isFound = false;
    try {
        Leases::Lease lease = served.leases.find(call.header("e2b-sandbox-id"));
        isFound = true;
        E2bGuestCall{served, call, std::move(lease)}.answer();
    } catch (const std::exception&) {
        // The SDK takes a 502 for a sandbox that has ended.
        const Error error = currentFailure();
        const bool hasEnded = !isFound || error.code() == ErrorCode::Unavailable;
        failAsConnect(call, hasEnded ? 502 : httpStatusOf(error), error.what());
    }
}

} // namespace cordon
