#include "tui/commands/git_revision.h"

#include "engine/base/path.h"
#include "tui/commands/command_options.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns the descriptor of an unlinked file that contains `text`, at its start; or -1. */
static int create_temporary_file(const char *text, GError **error)
{
    g_autofree char *path = nullptr;
    const int fd = g_file_open_tmp("spritescope-XXXXXX", &path, error);
    if (fd < 0)
        return -1;
    g_unlink(path);
    if (pwrite(fd, text, strlen(text), 0) == (ssize_t)strlen(text))
        return fd;
    set_usage_error(error, "cannot write a temporary file in %s", g_get_tmp_dir());
    close(fd);
    return -1;
}

/* Reads `fd` to its end, and closes it. */
static GString *read_to_end(int fd)
{
    char buffer[1 << 16];
    GString *text = g_string_new(nullptr);
    for (ssize_t count; (count = read(fd, buffer, sizeof buffer)) > 0 || (count < 0 && errno == EINTR);)
        g_string_append_len(text, buffer, MAX(count, 0));
    close(fd);
    return text;
}

/* Runs git in `directory` with the null-terminated `arguments`, and returns its output. `input` may be null. Temporary
 * files hold the input and the error output, so that neither can block the pipe. */
static GString *run_git(const char *directory, const char *const *arguments, const GString *input, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-C", directory,
                            nullptr);
    g_strv_builder_addv(builder, (const char **)(uintptr_t)arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    const int input_fd = create_temporary_file(input ? input->str : "", error);
    const int error_fd = input_fd < 0 ? -1 : create_temporary_file("", error);
    GPid pid;
    int output_fd, status = -1;
    g_autoptr(GString) output = nullptr;
    if (error_fd >= 0 && g_spawn_async_with_pipes_and_fds(nullptr, (const char *const *)command, nullptr,
                                                          G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, nullptr,
                                                          nullptr, input_fd, -1, error_fd, nullptr, nullptr, 0, &pid,
                                                          nullptr, &output_fd, nullptr, error)) {
        output = read_to_end(output_fd);
        waitpid(pid, &status, 0);
    }
    if (input_fd >= 0)
        close(input_fd);
    if (error_fd < 0)
        return nullptr;
    lseek(error_fd, 0, SEEK_SET);
    g_autoptr(GString) message = read_to_end(error_fd);
    if (status == 0)
        return g_steal_pointer(&output);
    message->str[strcspn(message->str, "\n")] = '\0';
    if (output)
        set_usage_error(error, "git: %s", *message->str ? message->str : "there is no such revision");
    return nullptr;
}

struct repository {
    const char *directory; /* absolute; where git runs */
    char *prefix;          /* of `directory`, from the top of the working tree, with a leading slash */
    char *tree;            /* the object id of the revision's tree */
};

static bool resolve_revision(struct repository *repository, const char *revision, GError **error)
{
    g_autofree char *tree_name = g_strconcat(revision, "^{tree}", nullptr);
    g_autoptr(GString) prefix =
        run_git(repository->directory, (const char *[]){"rev-parse", "--show-prefix", nullptr}, nullptr, error);
    g_autoptr(GString) tree =
        prefix ? run_git(repository->directory,
                         (const char *[]){"rev-parse", "--verify", "--quiet", "--end-of-options", tree_name, nullptr},
                         nullptr, error)
               : nullptr;
    if (!tree)
        return false;
    repository->prefix = g_strconcat("/", g_strchomp(prefix->str), nullptr);
    repository->tree = g_strdup(g_strchomp(tree->str));
    return true;
}

/* Adds the NUL-separated paths that git prints to the set `paths`. */
static bool add_listed_paths(const struct repository *repository, const char *const *arguments, GHashTable *paths,
                             GError **error)
{
    g_autoptr(GString) output = run_git(repository->directory, arguments, nullptr, error);
    for (size_t i = 0; output && i < output->len; i += strlen(output->str + i) + 1)
        g_hash_table_add(paths, g_strdup(output->str + i));
    return output != nullptr;
}

/* `git diff` would refresh the index, so these two commands compare the revision with the index, and the index with the
 * working tree. */
static bool list_changed_paths(const struct repository *repository, GHashTable *paths, GError **error)
{
    return add_listed_paths(repository,
                            (const char *[]){"diff-index", "--cached", "--name-only", "--no-renames",
                                             "--ignore-submodules", "-z", repository->tree, "--", nullptr},
                            paths, error) &&
           add_listed_paths(repository,
                            (const char *[]){"ls-files", "--modified", "--others", "--exclude-standard", "--full-name",
                                             "-z", "--", ":/", nullptr},
                            paths, error);
}

/* `name` is relative to the top of the working tree. The result is derived from the user's path, which may contain a
 * symbolic link. Free with g_free. */
static char *get_working_path(const struct repository *repository, const char *name)
{
    g_autofree char *rooted = g_strconcat("/", name, nullptr);
    g_autofree char *relative = path_make_relative(rooted, repository->prefix);
    return g_canonicalize_filename(relative, repository->directory);
}

/* Removes from `paths` those that the revision has, and appends the regular files among them to `names` and their
 * object ids to `object_ids`. */
static bool find_blobs(const struct repository *repository, GHashTable *paths, GPtrArray *names, GString *object_ids,
                       GError **error)
{
    g_autoptr(GString) output =
        run_git(repository->directory,
                (const char *[]){"ls-tree", "-r", "-z", "--full-tree", repository->tree, nullptr}, nullptr, error);
    for (size_t i = 0; output && i < output->len; i += strlen(output->str + i) + 1) {
        /* An entry is "MODE blob ID<TAB>NAME". */
        const char *entry = output->str + i, *tab = strchr(entry, '\t');
        if (!tab || !g_hash_table_remove(paths, tab + 1) || !g_str_has_prefix(entry, "100"))
            continue;
        const char *id = entry + strlen("100644 blob ");
        g_string_append_c(g_string_append_len(object_ids, id, tab - id), '\n');
        g_ptr_array_add(names, g_strdup(tab + 1));
    }
    return output != nullptr;
}

static bool add_blobs(struct vfs *vfs, const struct repository *repository, const GPtrArray *names,
                      const GString *object_ids, GError **error)
{
    GString *output = run_git(repository->directory, (const char *[]){"cat-file", "--batch=%(objectsize)", nullptr},
                              object_ids, error);
    if (!output)
        return false;
    char *text = output->str;
    const size_t length = output->len;
    g_autoptr(GBytes) all_bytes = g_string_free_to_bytes(output);
    size_t offset = 0;
    for (guint i = 0; i < names->len; i++) {
        /* An object is "SIZE<LF>CONTENTS<LF>". */
        char *end;
        const size_t size = g_ascii_strtoull(text + offset, &end, 10);
        offset = (size_t)(end - text) + 1;
        if (*end != '\n' || size >= length - offset)
            return set_usage_error(error, "git: the repository lacks the contents of %s", (char *)names->pdata[i]);
        text[offset + size] = '\0';
        g_autoptr(GBytes) bytes = g_bytes_new_from_bytes(all_bytes, offset, size);
        g_autofree char *path = get_working_path(repository, names->pdata[i]);
        vfs_override_file(vfs, path, bytes);
        offset += size + 1;
    }
    return true;
}

static bool override_changed_files(struct vfs *vfs, const struct repository *repository, GError **error)
{
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) object_ids = g_string_new(nullptr);
    if (!list_changed_paths(repository, paths, error) || !find_blobs(repository, paths, names, object_ids, error))
        return false;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, paths);
    for (void *name; g_hash_table_iter_next(&iterator, &name, nullptr);) {
        g_autofree char *path = get_working_path(repository, name);
        if (!g_file_test(path, G_FILE_TEST_IS_DIR))
            vfs_override_file(vfs, path, nullptr);
    }
    return add_blobs(vfs, repository, names, object_ids, error);
}

struct vfs *git_revision_create_vfs(const char *path, const char *revision, GError **error)
{
    /* The path may have been deleted together with its directory. */
    g_autofree char *directory = g_canonicalize_filename(path, nullptr);
    for (char *slash; !g_file_test(directory, G_FILE_TEST_IS_DIR) && (slash = strrchr(directory, '/'));)
        slash[slash == directory] = '\0';
    struct repository repository = {.directory = directory};
    g_autoptr(vfs_type) vfs = vfs_create_overlay();
    const bool succeeded =
        resolve_revision(&repository, revision, error) && override_changed_files(vfs, &repository, error);
    g_free(repository.prefix);
    g_free(repository.tree);
    if (!succeeded)
        g_prefix_error(error, "--revision %s: ", revision);
    return succeeded ? g_steal_pointer(&vfs) : nullptr;
}
