using Tagalong.FirstExport;
using Tagalong.Packs.First;
using UnityEngine;

public class Party : MonoBehaviour
{
    public FirstRules Rules;

    void Start()
    {
        Rules.On<Outcomes.Left>(left => Debug.Log(left.Farewell)); // Kael shoulders a pack and walks away.
        Rules.Batch.Send(Events.Recruit(who: Actors.Kael));
    }

    public void Betray() => Rules.Batch.Send(Events.Betrayal());
}
