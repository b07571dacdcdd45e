namespace Tagalong
{
    // The functions that every pack exports: those of pack.wit, with their parameters flattened by the canonical ABI.
    // All but GameDigest and CabiRealloc give the address of their result.
    internal abstract partial class Machine
    {
        public abstract int CabiRealloc(int address, int oldLength, int alignment, int length);
        public abstract long GameDigest();
        public abstract int GameManifest();
        public abstract int GameStart(long seed);
        public abstract int GameSave();
        public abstract int GameLoad(int save, int saveLength);
        public abstract int GameLoadDroppingMissing(int save, int saveLength);
        public abstract int NamedSend(int name, int nameLength, int args, int argsLength);
        public abstract int NamedPreview(int name, int nameLength, int args, int argsLength);
        public abstract int NamedAdvance(long ticks);
        public abstract int NamedQuery(int name, int nameLength, int args, int argsLength);
        public abstract int NamedGet(int name, int nameLength, int hasActor, int actor, int actorLength, int key, int keyLength);
        public abstract int NamedSet(int name, int nameLength, int hasActor, int actor, int actorLength, int key, int keyLength, int value, int valueLength);
        public abstract int NamedSpawn(int name, int nameLength, int hasLike, int like, int likeLength, int stats, int statsLength, int tags, int tagsLength);
        public abstract int NamedDespawn(int actor, int actorLength);
        public abstract int NamedTag(int tag, int tagLength, int actor, int actorLength);
        public abstract int NamedUntag(int tag, int tagLength, int actor, int actorLength);
        public abstract int NamedActors(int hasTag, int tag, int tagLength);

        // A packed reply lasts until the next call, and needs no freeing.
        public abstract int PackedRun(int calls, int callsLength);
        public abstract int PackedRunShort(int length, double a, double b, double c, double d, double e, double f);

        // Each of these frees the result of its namesake.
        public abstract void PostGameManifest(int result);
        public abstract void PostGameStart(int result);
        public abstract void PostGameSave(int result);
        public abstract void PostGameLoad(int result);
        public abstract void PostGameLoadDroppingMissing(int result);
        public abstract void PostNamedSend(int result);
        public abstract void PostNamedPreview(int result);
        public abstract void PostNamedAdvance(int result);
        public abstract void PostNamedQuery(int result);
        public abstract void PostNamedGet(int result);
        public abstract void PostNamedSet(int result);
        public abstract void PostNamedSpawn(int result);
        public abstract void PostNamedDespawn(int result);
        public abstract void PostNamedTag(int result);
        public abstract void PostNamedUntag(int result);
        public abstract void PostNamedActors(int result);
    }
}
