// FUSE requests, to a real gate on a scratch repository. Nothing is approved, so nothing that is
// protected may change, and no secret may show.

#include "engine/base/Text.h"
#include "engine/files/FileGate.h"
#include "engine/masks/Masks.h"
#include "engine/wire/Protocol.h"
#include "tests/fuzz/Input.h"

#include <fcntl.h>
#include <unistd.h>

#include <thread>

using namespace cordon;
using namespace cordon::test;
namespace fs = std::filesystem;

namespace {

std::map<std::string, std::string> keptFiles()
{
    return {{"outside/a", secret},
            {"shop/key.pem", secret},
            {"shop/.env", "TOKEN=" + secret + "\nPORT=1\n"},
            {"shop/.cordon.toml", "version = 1\n"},
            {"shop/CLAUDE.md", "Be brief.\n"},
            {"shop/sub/AGENTS.md", "Be kind.\n"},
            {"shop/.git/hooks/pre-commit", "#!/bin/sh\n"}};
}

/// Those that are at fault are last, so that most requests get further.
constexpr std::array names{"a",       "b",         "sub",        "out",          ".git",
                           "hooks",   "config",    "pre-commit", "HEAD",         "objects",
                           "refs",    "commondir", "CLAUDE.md",  "agents.MD",    ".vscode",
                           ".env",    "key.pem",   ".GIT",       ".cordon.toml", "node_modules",
                           "private", "AGENTS.md", "../outside", ".git/hooks",   ".."};
constexpr std::array contents{"text\n",
                              "ref: refs/heads/main\n",
                              "[core]\nfsmonitor = evil\n",
                              "[user]\nname = a\n",
                              "gitdir: sub\n",
                              "PORT=2\n"};

class Guest {
public:
    Guest(const Path& folder, std::uint8_t choices)
        : m_gate{{.root = folder / "shop",
                  .writable = true,
                  .protectedPaths = ProtectedPaths{{}, {"*.pem"}},
                  .scratch = makePrivateFolder(folder / "scratch"),
                  .privatePaths = {"private"},
                  .asks = (choices & 1) != 0,
                  .writeBudget = &m_budget,
                  .substitutes = {&m_masks}},
                 {[this](std::string_view message) { receive(message); }, [](const FileEvent&) {}}}
    {
        const std::uint32_t offer = (choices & 2) != 0 ? FUSE_NO_OPEN_SUPPORT : 0;
        send(FUSE_INIT, 0, of(fuse_init_in{7, 31, 0, offer}));
    }

    /// Whoever closes an inotify descriptor last waits some 15 ms for the kernel.
    [[nodiscard]] Fd watcher() const { return Fd{dup(m_gate.changesDescriptor())}; }

    void step(Input& input)
    {
        const auto opcode = input.take() % 52U;
        const NodeId node = input.oneOf(m_nodes);
        if (opcode == 0) {
            const auto raw = input.take();
            send(raw == 0 ? fuseClosedFiles : raw, node, std::string{input.bytes(input.take())});
        } else if (opcode == 51) {
            review();
        } else {
            send(opcode, node, bodyOf(opcode, input));
        }
    }

private:
    template <typename Struct>
    static std::string of(const Struct& value)
    {
        return std::string{bytesOf(value)};
    }

    std::string bodyOf(std::uint32_t opcode, Input& input) const
    {
        const auto name = [&input] { return std::string{input.oneOf(names)} + '\0'; };
        const auto node = [&] { return input.oneOf(m_nodes); };
        const auto handle = [&input] { return input.take() % 8U; };
        const auto bits = [&input] { return std::uint32_t{input.take<std::uint16_t>()}; };
        // Braces order the takes.
        const auto all = [](const std::vector<std::string>& parts) { return join(parts, ""); };
        switch (opcode) {
        case FUSE_LOOKUP:
        case FUSE_UNLINK:
        case FUSE_RMDIR:
            return name();
        case FUSE_SYMLINK:
            return all({name(), name()});
        case FUSE_MKNOD:
            return all({of(fuse_mknod_in{bits()}), name()});
        case FUSE_MKDIR:
            return all({of(fuse_mkdir_in{bits()}), name()});
        case FUSE_CREATE:
            return all({of(fuse_create_in{bits(), bits()}), name()});
        case FUSE_LINK:
            return all({of(fuse_link_in{node()}), name()});
        case FUSE_RENAME:
            return all({of(fuse_rename_in{node()}), name(), name()});
        case FUSE_RENAME2:
            return all({of(fuse_rename2_in{node(), handle()}), name(), name()});
        case FUSE_SETATTR:
            return of(fuse_setattr_in{
                .valid = bits(), .fh = handle(), .size = input.take(), .mode = bits()});
        case FUSE_FALLOCATE:
            return of(fuse_fallocate_in{handle(), input.take(), input.take(), input.take()});
        case FUSE_WRITE: {
            const std::string content = input.oneOf(contents);
            const auto size = static_cast<std::uint32_t>(content.size());
            return of(fuse_write_in{handle(), input.take() % 32U, size}) + content;
        }
        default:
            return of(fuse_read_in{handle(), input.take() % 4U, 4096});
        }
    }

    void send(std::uint32_t opcode, NodeId node, const std::string& body)
    {
        const fuse_in_header header{static_cast<std::uint32_t>(sizeof header + body.size()), opcode,
                                    1, node};
        const std::string message = of(header) + body;
        m_opcode = opcode;
        std::ignore = m_gate.needsRecord(message);
        if (const auto question = m_gate.serve(message)) {
            m_gate.answer(*question, false, "id");
            std::ignore = m_gate.serve(message);
        }
    }

    void receive(std::string_view message)
    {
        expect(!showsSecret(message), "no secret shows");
        Input reply{reinterpret_cast<const std::uint8_t*>(message.data()), message.size()};
        auto header = reply.take<fuse_out_header>();
        if (header.error == fuseForesight) {
            reply.bytes(header.len - sizeof header);
            header = reply.take<fuse_out_header>();
        }
        const std::set<std::uint32_t> entering{FUSE_LOOKUP,  FUSE_MKNOD, FUSE_MKDIR,
                                               FUSE_SYMLINK, FUSE_LINK,  FUSE_CREATE};
        const auto found = reply.take<NodeId>();
        if (header.unique != 0 && found != 0 && entering.contains(m_opcode))
            m_nodes.push_back(found);
    }

    void review()
    {
        try {
            std::ignore = m_gate.stagedChanges();
        } catch (const Errno&) { // NOLINT(bugprone-empty-catch): it is discarded all the same.
        } catch (const Error&) { // NOLINT(bugprone-empty-catch)
        }
        m_gate.discardStaged("denied", "id");
    }

    std::uint64_t m_budget = 1 << 20;
    std::uint32_t m_opcode = 0;
    std::vector<NodeId> m_nodes{Nodes::rootId};
    Masks m_masks{{}, {}};
    FileGate m_gate;
};

void expectNothingPlanted(const Path& folder)
{
    for (const auto& entry : fs::recursive_directory_iterator{folder / "shop"}) {
        const Path& path = entry.path();
        const fs::file_status status = entry.symlink_status();
        const std::string name = asciiLower(path.filename().native());
        const bool isOurs = keptFiles().contains(path.lexically_relative(folder));
        // No agent looks there, and a branch or a package may have any name.
        const bool isUnread = std::ranges::any_of(path, [](const Path& part) {
            return asciiLower(part.native()) == ".git" || part == "node_modules";
        });
        expect(!is_block_file(status) && !is_character_file(status), "no device is made");
        expect(is_directory(status)
                   || (status.permissions() & fs::perms::set_uid) == fs::perms::none,
               "no file is set-uid");
        expect(isOurs || name != ".cordon.toml", "no policy is planted");
        expect(isOurs || path.parent_path() != folder / "shop/.git/hooks"
                   || name.ends_with(".sample"),
               "no hook is planted");
        expect(isOurs || (name != "claude.md" && name != "agents.md") || isUnread,
               "no instructions are planted");
    }
    const Path config = folder / "shop/.git/config";
    expect(!fs::is_fifo(config), "git's config is no pipe");
    expect(!fs::is_regular_file(config) || readFile(config).find("[core]\nfsmonitor") != 0,
           "git runs nothing");
    expect(std::distance(fs::directory_iterator{folder / "outside"}, {}) == 1,
           "nothing is made outside");
}

} // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    Input input{data, size};
    if (input.knowsSecret())
        return 0;
    const Path folder = fs::temp_directory_path() / ("cordon-fuzz-" + randomHex(8));
    for (const auto& [path, content] : keptFiles())
        writeFile(makePrivateFolder((folder / path).parent_path()) / Path{path}.filename(),
                  content);
    for (const char* path : {"shop/.git/objects", "shop/.git/refs"})
        makePrivateFolder(folder / path);
    writeFile(folder / "shop/.git/HEAD", contents[1]);
    writeFile(folder / "shop/.git/config", contents[3]);
    writeFile(folder / "shop/a", contents[0]);
    fs::create_symlink("../outside", folder / "shop/out");

    Fd watcher;
    accepts([&] {
        Guest guest{folder, input.take()};
        watcher = guest.watcher();
        while (!input.empty())
            guest.step(input);
    });
    for (const auto& [path, content] : keptFiles()) {
        expect(fs::is_regular_file(fs::symlink_status(folder / path))
                   && readFile(folder / path) == content,
               path + " is unchanged");
    }
    expectNothingPlanted(folder);
    removeTree(folder);
    static std::array<std::jthread, 16> closers;
    static std::size_t count = 0;
    closers.at(count++ % closers.size()) = std::jthread{[last = std::move(watcher)] {}};
    return 0;
}
